from pydantic import Field, SecretStr
from pydantic_settings import SettingsConfigDict

from app.core.settings import EnvironmentSettings, limit
from app.sql.near_names import DEFAULT_SIMILARITY


class DataSfSettings(EnvironmentSettings):
    model_config = SettingsConfigDict(env_prefix="BERLIN_MCP_DATASF_")

    domain: str = Field("data.sf.gov", description="The portal's domain.")
    url: str | None = Field(None, description="Where its Views and Resource APIs are, if not at https://DOMAIN.")
    discovery_url: str = Field("https://api.us.socrata.com/api/catalog/v1", description="Socrata's Discovery API.")
    app_token: SecretStr | None = Field(
        None, validation_alias="SOCRATA_APP_TOKEN", description="Raises Socrata's rate limit."
    )
    similarity: float = Field(
        DEFAULT_SIMILARITY, ge=0, le=1, description="How alike a misspelt field name must be to be corrected."
    )
    schema_seconds: float = limit(300, "How long a schema is cached.")
    max_rows: int = limit(1_000, "Most rows in a reply.")

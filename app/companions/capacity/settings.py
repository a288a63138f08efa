"""Settings come from the environment, and from `database.toml` for the three groups below."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from app.core.failures import Invalid
from app.core.settings import EnvironmentSettings, limit

SAMPLE_FOLDER = Path(__file__).with_name("sample")
# Names cannot be bound as parameters, so nothing but a plain name is accepted.
Name = Annotated[str, Field(pattern=r"^\w+$")]
TableName = Annotated[str, Field(pattern=r"^\w+(\.\w+){0,2}$")]
Share = Annotated[float, Field(ge=0, le=1)]


class _Group(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class Connection(_Group):
    host: str | None = Field(None, description="Trino's host. Without one, the CSV files in DATA_DIR are used.")
    port: int = Field(8446, description="Trino's port.")
    http_scheme: Literal["http", "https"] = Field("https", description="With https, a password is required.")
    catalog: str | None = Field(None, description="The default catalog.")
    schema_name: str | None = Field(None, description="The default schema.")


class Names(_Group):
    """Tables and their columns."""

    capacities: TableName = "capacities"
    capacity_id: Name = "id"
    capacity_role: Name = "role_id"
    capacity_start: Name = "start_date"
    capacity_end: Name = "end_date"
    capacity_deletion: Name = "deletion_reason"
    roles: TableName = "roles"
    role_id: Name = "id"
    role_name: Name = "name"
    competences: TableName = "competences"
    competence_capacity: Name = "capacity_id"
    competence_name: Name = "name"
    tasks: TableName = "tasks"
    task_id: Name = "id"
    task_title: Name = "name"
    task_description: Name = "description__c"
    task_status: Name = "status__c"
    task_start: Name = "start_date__c"
    task_end: Name = "end_date__c"
    skills: TableName = "skills"
    skill_task: Name = "task__c"
    skill_name: Name = "name"


class Matching(_Group):
    require_confirmation: bool = Field(True, description="No search before requirements were shown and confirmed.")
    competence_weight: Share = Field(0.8, description="The competences' share of the score.")
    role_weight: Share = Field(0.2, description="The role's share of the score.")
    top: Share = Field(0.8, description="Lowest score that is classed Top.")
    good: Share = Field(0.65, description="Lowest score that is classed Good.")
    partial: Share = Field(0.5, description="Lowest score that is classed Partial.")
    filter_similarity: Share = Field(
        0.8, description="How alike a role or competence must be spelled to pass a filter."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if abs(self.competence_weight + self.role_weight - 1) > 1e-9 or not self.top >= self.good >= self.partial:
            raise ValueError("the two weights must add up to 1, and top, good and partial must descend")
        return self


class CapacitySettings(EnvironmentSettings):
    model_config = SettingsConfigDict(env_prefix="BERLIN_MCP_CAPACITY_", env_nested_delimiter="__")

    token: SecretStr | None = Field(
        None, description="The bearer token that HTTP callers must show. Required over HTTP."
    )
    config: Path = Field(Path("database.toml"), description="The file with the groups connection, names and matching.")
    data_dir: Path | None = Field(
        None, description="A folder with a CSV file for each table. If unset, the sample data."
    )
    username: str | None = Field(None, validation_alias="DATA_LAKE_USERNAME", description="For Trino.")
    password: SecretStr | None = Field(None, validation_alias="DATA_LAKE_PASSWORD", description="For Trino.")
    azure_endpoint: str | None = Field(
        None, validation_alias="AZURE_OPENAI_ENDPOINT", description="Selects Azure OpenAI."
    )
    azure_key: SecretStr | None = Field(None, validation_alias="AZURE_OPENAI_API_KEY", description="Its key.")
    azure_version: str = Field("2024-10-21", validation_alias="OPENAI_API_VERSION", description="Its API version.")
    openai_url: str | None = Field(
        None, validation_alias="OPENAI_BASE_URL", description="Any OpenAI-compatible endpoint."
    )
    openai_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY", description="Its key.")
    chat_model: str = Field("gpt-4.1", description="Extracts requirements; on Azure, the deployment's name.")
    embedding_model: str = Field("text-embedding-3-large", description="Embeds roles and competences; likewise.")
    data_seconds: float = limit(43_200, "How long capacities and tasks are cached.")
    search_seconds: float = limit(3_600, "How long results and requirements are kept.")
    connection: Connection = Connection()
    names: Names = Names()
    matching: Matching = Matching()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """The file arrives as arguments, and the environment overrides it."""
        return env_settings, dotenv_settings, init_settings


def load_settings() -> CapacitySettings:
    plain = CapacitySettings()
    if not plain.config.exists() and "config" not in plain.model_fields_set:
        return plain
    try:
        return CapacitySettings(**tomllib.loads(plain.config.read_text(encoding="utf-8-sig")))
    except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
        raise Invalid("capacity-config-unreadable", file=str(plain.config), exception=str(error)) from None

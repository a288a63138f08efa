"""Every setting. `docs/settings.md` is generated from these fields."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_cache_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.core.failures import Invalid
from app.core.machine import memory_to_use_mb
from app.core.version import NAME

MEGABYTE = 1_000_000
_LEAST_MEMORY_MB = 450
# The server, one worker, and the margin that is kept free.
_IDLE_MB = 350
LOOPBACK = {"localhost", "127.0.0.1", "::1"}


def _split(value: object) -> object:
    return [part.strip().lower() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
Companions = Annotated[tuple[Literal["datasf", "capacity"], ...], NoDecode, BeforeValidator(_split)]


def limit(default: float, description: str) -> Any:
    return Field(default, gt=0, description=description)


def by_memory(size: Callable[[int], float], shown: str, description: str) -> Any:
    """A limit that follows from MEMORY_MB unless it is set. `shown` says how, in the reference."""
    return Field(
        default_factory=lambda settings: size(settings.get("memory_mb", _LEAST_MEMORY_MB)),
        gt=0,
        description=description,
        json_schema_extra={"default_shown": shown},
    )


def _pool_size(memory_mb: int) -> int:
    return 1 if memory_mb < 800 else 2


def invalid_settings(error: ValidationError) -> Invalid:
    """What is wrong with some settings, without their values, which may be secret."""
    problems = (
        f"{'.'.join(map(str, problem['loc'][:2])).upper()}: {problem['msg']}".lstrip(": ") for problem in error.errors()
    )
    return Invalid("invalid-settings", problems="; ".join(problems))


class EnvironmentSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BERLIN_MCP_",
        env_ignore_empty=True,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        dotenv_filtering="only_existing",
        populate_by_name=True,
        hide_input_in_errors=True,
    )


class Settings(EnvironmentSettings):
    host: str = Field("127.0.0.1", description="Address to listen on.")
    port: int = Field(3000, ge=0, le=65_535, validation_alias="PORT", description="Port to listen on.")
    demo: bool = Field(False, description="Serve built-in sample data in place of the portal.")
    memory_mb: int = Field(
        default_factory=lambda: max(_LEAST_MEMORY_MB, memory_to_use_mb()),
        ge=_LEAST_MEMORY_MB,
        description="What the server and its workers may use together; see [Performance](performance.md#memory).",
        json_schema_extra={"default_shown": "the container's limit, else half of the machine's"},
    )
    public_url: str | None = Field(
        None,
        pattern=r"^https?://[^/\s]+/?$",
        description="Where clients reach this server; for links and the Host guard.",
    )
    railway_public_domain: str | None = Field(
        None, validation_alias="RAILWAY_PUBLIC_DOMAIN", description="Set by Railway; the default for PUBLIC_URL."
    )
    allowed_hosts: Names = Field((), description="More Host names to answer to, besides PUBLIC_URL's and loopback.")
    allowed_origins: Names = Field((), description="Origins of other sites' browser clients that may call /mcp.")
    trust_proxy: bool | None = Field(
        None, description="Take the client's address from X-Real-IP. Unset means: only on Railway."
    )
    stateless: bool = Field(False, description="Issue no sessions, so that any replica can answer. Needs SECRET.")
    secret: SecretStr | None = Field(
        None, description="Signs links and sessions. If unset, one is made and kept in the cache."
    )
    companions: Companions = Field((), description="Companion servers to mount: datasf, capacity.")
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = Field(
        "INFO", description="DEBUG, INFO, WARNING or ERROR."
    )
    shutdown_seconds: float = limit(60, "How long running downloads may go on after SIGTERM.")
    metrics: bool = Field(False, description="Serve Prometheus metrics at /metrics.")

    ckan_url: str = Field("https://datenregister.berlin.de/api/3/action", description="The catalogue's API.")
    geo_url: str = Field("https://gdi.berlin.de/services/wfs", description="Where Berlin's area layers are.")
    trusted_hosts: Names = Field((), description="Host names that may be fetched although they are private.")
    browser_hosts: Names = Field(
        ("statistik-berlin-brandenburg.de",), description="Hosts, with subdomains, whose HTML is opened in the browser."
    )
    chromium_path: Path | None = Field(None, description="The browser. If unset, one on PATH or Playwright's own.")
    base_map_url: str = Field(
        "https://sgx.geodatenzentrum.de/wmts_basemapde/tile/1.0.0/de_basemapde_web_raster_grau/default/"
        "GLOBAL_WEBMERCATOR/{z}/{y}/{x}.png",
        pattern=r"^(none|https?://[\w.:-]+/\S+)$",
        description="The tiles under the page's maps, which the reader's browser fetches; or `none`.",
    )
    base_map_credit: str = Field("© GeoBasis-DE / BKG, basemap.de (CC BY 4.0)", description="Shown with those tiles.")

    cache_dir: Path = Field(default_factory=lambda: user_cache_path(NAME), description="The disposable cache.")
    cache_mb: float = by_memory(
        lambda mb: min(2_000, 0.6 * mb),
        "0.6 × MEMORY_MB, up to `2000`",
        "Size of the table cache; the least recently used entries go first.",
    )
    catalog_refresh_seconds: float = limit(3_600, "Age at which the catalogue is fetched again.")
    file_fresh_seconds: float = limit(3_600, "Age at which a cached file is revalidated.")
    wfs_fresh_seconds: float = limit(86_400, "Age at which a cached WFS layer is fetched again.")
    link_seconds: float = limit(604_800, "How long a /files link works.")

    crawl: bool | None = Field(
        None, description="Read the portal's files in the background, for search. Unset means: with a public URL."
    )
    crawl_pause_seconds: float = Field(2, ge=0, description="Between the crawler's requests to one host.")
    crawl_max_file_mb: float = limit(20, "Largest file that the crawler reads.")
    crawl_files: int = limit(12, "Most resources of one dataset that the crawler reads.")
    crawl_tables: int = limit(40, "Most sheets or members of one file that the crawler reads.")
    crawl_layers: int = limit(4, "Most layers of one WFS that the crawler samples.")
    crawl_features: int = limit(500, "Features in the crawler's sample of a layer.")
    crawl_again_seconds: float = limit(2_592_000, "Age at which the crawler reads an unchanged dataset again.")
    crawl_retry_seconds: float = limit(21_600, "The same after a failure; four times as long after each further one.")

    request_seconds: float = limit(30, "Deadline of one outgoing request, to its last byte, retries included.")
    connect_seconds: float = limit(8, "Time for one attempt to connect.")
    request_attempts: int = limit(4, "Tries for a request that is reset or answered with 429 or 5xx.")
    connections_per_host: int = limit(4, "Requests that may be open to one host at a time.")
    browser_seconds: float = limit(25, "Deadline for a page to reveal its file.")
    browser_pages: int = limit(2, "Pages that may be open at a time.")
    browser_idle_seconds: float = limit(60, "Idle time after which the browser is closed.")

    max_file_mb: float = by_memory(
        lambda mb: min(50, (mb - _IDLE_MB) // 12),
        "(MEMORY_MB − 350) / 12, up to `50`",
        "Largest file or WFS page, counted after HTTP decompression.",
    )
    max_unpacked_mb: float = limit(500, "Largest content of an archive or workbook.")
    max_archive_members: int = limit(5_000, "Most files in an archive.")
    max_cells: int = by_memory(
        lambda mb: min(20_000_000, (mb - _IDLE_MB) * 25_000),
        "(MEMORY_MB − 350) × 25,000, up to `20000000`",
        "Most cells in a table.",
    )
    max_columns: int = limit(2_000, "Most columns in a table.")
    max_features: int = limit(1_000_000, "Most features loaded from a WFS layer.")
    wfs_page_size: int = limit(1_000, "Features asked for in one WFS request.")
    wfs_parallel_pages: int = limit(3, "Pages of one layer fetched at a time.")
    wfs_silence_seconds: float = limit(10, "Silence after which a WFS request is sent again; it doubles each time.")
    wfs_resume_seconds: float = limit(900, "How long the pages of a load that broke off are kept for the next call.")
    wfs_preview_features: int = limit(500, "A larger layer is previewed from one small page.")

    max_search_chars: int = limit(500, "Longest search query.")
    max_sql_chars: int = limit(4_000, "Longest SQL query.")
    max_query_tables: int = limit(8, "Most tables in one query.")
    max_reply_chars: int = Field(20_000, ge=10_000, description="Longest reply, but for full_data and downloads.")
    full_data_rows: int = limit(500, "Most rows that full_data or a query shows.")
    full_data_chars: int = limit(100_000, "Longest full_data reply.")
    inline_chars: int = limit(45_000, "Largest download that delivery=auto puts in the reply.")
    max_inline_mb: float = limit(10, "Where delivery=inline cuts a download.")
    max_inline_features: int = limit(5_000, "Where delivery=inline cuts a WFS layer.")
    max_result_mb: float = by_memory(
        lambda mb: min(200, mb // 8), "MEMORY_MB / 8, up to `200`", "Largest query result, as held in memory."
    )
    max_export_rows: int = limit(5_000_000, "Most rows in the file of a query's result.")
    max_chart_rows: int = limit(50_000, "Most rows in a chart.")

    query_seconds: float = limit(15, "Deadline of a query or chart.")
    read_seconds: float = limit(120, "Deadline for parsing or exporting a table.")
    wait_seconds: float = limit(40, "How long a call waits for a load before it answers 'Still loading'.")
    load_workers: int = by_memory(_pool_size, "`2`; `1` under 800 MB", "Processes that parse, and as many that export.")
    query_workers: int = by_memory(
        _pool_size, "`2`; `1` under 800 MB", "Processes that run previews, queries and charts."
    )
    worker_memory_mb: int = by_memory(
        lambda mb: min(1_500, max(700, mb)),
        "MEMORY_MB, from `700` to `1500`",
        "Most memory that one worker may reserve, used or not (Linux).",
    )
    worker_idle_seconds: float = limit(300, "Idle time after which a worker process ends.")
    max_loads: int = limit(32, "Loads that may be under way at a time; one more is told 'busy'.")
    max_queued_queries: int = limit(64, "Queries that may wait for a worker; one more is told 'busy'.")
    rate_limit: int = Field(600, ge=0, description="Calls a minute per client; 0 is off.")
    max_sessions: int = limit(5_000, "Open MCP sessions.")
    session_idle_seconds: float = limit(900, "Idle time after which a session ends.")

    anthropic_api_key: SecretStr | None = Field(
        None, validation_alias="ANTHROPIC_API_KEY", description="Turns the page's chat on."
    )
    anthropic_base_url: str | None = Field(
        None, validation_alias="ANTHROPIC_BASE_URL", description="Another endpoint for the Claude API."
    )
    chat_model: str = Field("claude-sonnet-5-6", description="The chat's model.")
    chat_daily_tokens: int = limit(2_000_000, "Tokens, in and out, that the chat may use per UTC day and replica.")
    chat_reply_tokens: int = limit(4_000, "Longest single reply of the model.")
    chat_thinking_tokens: int = limit(12_000, "Room for the model's thinking, on top of its reply.")
    chat_message_chars: int = limit(2_000, "Longest chat message.")
    chat_tool_rounds: int = limit(12, "Rounds of tool calls for one message.")
    chat_history_chars: int = limit(200_000, "Size of a conversation; the oldest turns are dropped.")
    chat_rate_limit: int = limit(30, "Chat messages an hour per client.")

    @model_validator(mode="after")
    def _replicas_share_a_secret(self) -> Self:
        if self.stateless and not self.secret:
            raise ValueError("BERLIN_MCP_STATELESS needs BERLIN_MCP_SECRET, so that replicas accept each other's links")
        return self

    @property
    def base_url(self) -> str:
        if self.public_url:
            return self.public_url.rstrip("/")
        if self.railway_public_domain:
            return f"https://{self.railway_public_domain}"
        host = "127.0.0.1" if self.host in ("0.0.0.0", "::") else self.host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def is_public(self) -> bool:
        return bool(self.public_url or self.railway_public_domain) and urlsplit(self.base_url).hostname not in LOOPBACK

    @property
    def crawls(self) -> bool:
        return self.is_public if self.crawl is None else self.crawl

    @property
    def behind_proxy(self) -> bool:
        return bool(self.railway_public_domain) if self.trust_proxy is None else self.trust_proxy

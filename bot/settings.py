"""The operator's settings: from the environment, then `.env`, then the file that `betimes setup` writes."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from core.errors import OperatorError
from core.i18n import ENGLISH, language_code, languages
from core.proxy import check_proxy
from core.user import Defaults, Hours
from core.zones import find_zone
from language.when.hours import read_hours

PREFIX = "BETIMES_"

_NEEDS = (
    ("llm_url", ("llm_model",)),
    ("llm_model", ("llm_url",)),
    ("planner_model", ("llm_url",)),
    ("fallback_model", ("llm_url",)),
    ("fallback_url", ("fallback_model",)),
    ("embedding_model", ("embedding_url", "llm_url")),
    ("gemini_search_grounding", ("gemini_key",)),
)


def check_token(token: str) -> str:
    if not re.fullmatch(r"[0-9]+:[\w-]+", token.strip(), re.ASCII):
        raise ValueError("should look like 123456:ABC-DEF…, as BotFather gave it")
    return token.strip()


def check_url(text: str) -> str:
    try:
        parts = urlsplit(text.strip())
        good = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        good = False
    if not good:
        raise ValueError("should be an address that starts with http:// or https://")
    return text.strip().rstrip("/")


def _ids(value: object) -> object:
    if not isinstance(value, str):
        return value
    words = value.replace(",", " ").split()
    if not all(re.fullmatch(r"[1-9][0-9]{0,15}", word) for word in words):
        raise ValueError("should be numeric Telegram user ids with commas between, not @names")
    return tuple(dict.fromkeys(map(int, words)))


def check_zone(text: str) -> str:
    if zone := find_zone(text):
        return zone
    raise ValueError("should be a time zone such as Europe/Berlin")


def _language(tag: str) -> str:
    if language_code(tag) not in languages():
        raise ValueError(f"should be one of {', '.join(languages())}")
    return language_code(tag)


def _hours(value: object) -> object:
    return read_hours(value) if isinstance(value, str) else value


def _words(value: object) -> object:
    return tuple(value.lower().replace(",", " ").split()) if isinstance(value, str) else value


def _key(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text.strip()):
        raise ValueError("should be the key alone, with no spaces or unusual characters")
    return text.strip()


Key = Annotated[SecretStr, BeforeValidator(_key)]
Url = Annotated[str, AfterValidator(check_url)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, env_file_encoding="utf-8-sig", extra="ignore", frozen=True
    )

    telegram_token: Annotated[SecretStr, BeforeValidator(check_token)] | None = None
    telegram_api_url: Url = "https://api.telegram.org"
    allowed_users: Annotated[tuple[int, ...], NoDecode, BeforeValidator(_ids)] = ()
    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: platformdirs.user_data_path("betimes", appauthor=False)
    )
    daily_backups: int = Field(3, ge=0, le=1000)
    timezone: Annotated[str, AfterValidator(check_zone)] | None = None
    language: Annotated[str, AfterValidator(_language)] = ENGLISH
    proxy: Annotated[SecretStr, BeforeValidator(check_proxy)] | None = None  # It may hold a password.
    tick_seconds: float = Field(300, gt=0, le=86400)
    quiet_hours: Annotated[Hours, NoDecode, BeforeValidator(_hours)] = Hours.parse("23:00-07:00")

    no_geo: bool = False
    photon_url: Url = "https://photon.komoot.io"
    nominatim_url: Url | None = None
    osrm_url: Url | None = None
    osrm_foot_url: Url | None = None
    osrm_bike_url: Url | None = None
    overpass_url: Url = "https://overpass-api.de/api/interpreter"
    open_meteo_url: Url = "https://api.open-meteo.com"
    tomtom_key: Key | None = None
    tomtom_url: Url = "https://api.tomtom.com"
    geo_requests_per_second: float | None = Field(None, ge=0.01, le=100_000)
    geo_track_max_min: int = Field(90, ge=1, le=1440)
    geo_keep_days: int = Field(30, ge=1, le=3650)

    llm_url: Url | None = None
    llm_model: str | None = None
    llm_key: Key | None = None
    planner_model: str | None = None
    llm_api: Literal["auto", "chat", "responses"] = "auto"
    llm_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    llm_timeout_seconds: float = Field(120, gt=0, le=3600)
    llm_context_tokens: int | None = Field(None, ge=2048)
    llm_daily_calls: int = Field(300, ge=0)
    llm_daily_tokens: int = Field(1_000_000, ge=0)
    fallback_model: str | None = None
    fallback_url: Url | None = None
    fallback_key: Key | None = None
    embedding_model: str | None = None
    embedding_url: Url | None = None
    embedding_key: Key | None = None

    stt_url: Url | None = None
    stt_model: str | None = None
    stt_key: Key | None = None
    whisper_model: str | None = None
    mcp_config: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    tavily_key: Key | None = None
    tavily_url: Url = "https://api.tavily.com"
    searxng_url: Url | None = None
    duckduckgo_url: Url = "https://html.duckduckgo.com"
    gemini_key: Key | None = None
    gemini_search_grounding: bool = False
    gemini_url: Url = "https://generativelanguage.googleapis.com"
    gemini_model: str = "gemini-flash-latest"
    fetch_allowed_hosts: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_words)] = ()

    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"

    @model_validator(mode="after")
    def _check_dependencies(self) -> Self:
        """Reject a setting that can do nothing without another that is missing."""
        for name, needed in _NEEDS:
            if getattr(self, name) and not any(getattr(self, each) for each in needed):
                raise ValueError(f"{needed[0].upper()} is needed where {PREFIX}{name.upper()} is set")
        return self

    @property
    def context_tokens(self) -> int:
        """The model's context size. Unless set, a model on this machine or Ollama's port gets Ollama's default."""
        server = urlsplit(self.llm_url or "")
        small = server.port == 11434 or server.hostname in ("localhost", "127.0.0.1", "::1")
        return self.llm_context_tokens or (4096 if small else 16384)

    @property
    def transcription_model(self) -> str:
        """The model for voice notes. OpenAI is retiring whisper-1, but other servers still answer to that name."""
        is_openai = urlsplit(self.stt_url or "").hostname == "api.openai.com"
        return self.stt_model or ("gpt-transcribe" if is_openai else "whisper-1")

    @property
    def database(self) -> Path:
        return self.data_dir / "betimes.db"

    @property
    def defaults(self) -> Defaults:
        return Defaults(self.timezone, self.quiet_hours, locations=not self.no_geo, language=self.language)

    @property
    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]


def settings_file() -> Path:
    return platformdirs.user_config_path("betimes", appauthor=False) / "settings.env"


def load_settings() -> Settings:
    try:
        return Settings(_env_file=(settings_file(), ".env"))  # type: ignore[call-arg]
    except ValidationError as error:
        first = error.errors()[0]
        problem = re.sub(r"^(Value error, |Input )", "", first["msg"])
        # The value itself is left out: it may be a secret.
        name = f"{str(first['loc'][0]).upper()} " if first["loc"] else ""
        raise OperatorError(f"{PREFIX}{name}{problem}.") from None
    except UnicodeError:
        raise OperatorError("The .env file, or the settings file, is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise OperatorError(f"Can't read {error.filename}: {error.strerror}.") from None

"""The operator's settings: from the environment, then `.env`, then the file that `betimes setup` writes."""

import re
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from core.errors import OperatorError
from core.user import Defaults, Hours
from core.zones import find_zone

PREFIX = "BETIMES_"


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


def _hours(value: object) -> object:
    return Hours.parse(value) if isinstance(value, str) else value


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
    timezone: Annotated[str, AfterValidator(check_zone)] | None = None
    tick_seconds: float = Field(300, gt=0, le=86400)
    quiet_hours: Annotated[Hours, NoDecode, BeforeValidator(_hours)] = Hours.parse("23:00-07:00")
    no_geo: bool = False
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"

    @property
    def database(self) -> Path:
        return self.data_dir / "betimes.db"

    @property
    def defaults(self) -> Defaults:
        return Defaults(self.timezone, self.quiet_hours)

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
        raise OperatorError(f"{PREFIX}{str(first['loc'][0]).upper()} {problem}.") from None
    except UnicodeError:
        raise OperatorError("The .env file, or the settings file, is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise OperatorError(f"Can't read {error.filename}: {error.strerror}.") from None

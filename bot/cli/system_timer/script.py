"""The script that a system timer runs. A timer has neither the user's folder nor their environment; this keeps both."""

import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import SecretStr

from bot.settings import PREFIX, Settings, load_settings
from core.errors import OperatorError


@dataclass(frozen=True)
class Script:
    path: Path
    text: str
    log: Path
    withheld: tuple[str, ...]  # Secrets that only the environment has, which the timer must do without.
    has_token: bool


def script_path(settings: Settings) -> Path:
    return settings.data_dir.resolve() / "betimes-goal-tick.sh"


def build_script(settings: Settings) -> Script:
    path = script_path(settings)
    log = path.with_name("tick.log")
    given = {
        name: value
        for name, value in os.environ.items()
        if value and name.upper().startswith(PREFIX) and _field(name) in Settings.model_fields
    }
    secret = [name for name, value in given.items() if _is_secret(settings, name, value)]
    later = _settings_without(secret)
    kept = {name.upper(): value for name, value in given.items() if name not in secret}
    kept[f"{PREFIX}DATA_DIR"] = str(path.parent)
    if config := os.environ.get("XDG_CONFIG_HOME"):  # It says where the settings file is.
        kept["XDG_CONFIG_HOME"] = config
    command = [os.path.abspath(sys.argv[0])]
    if Path(sys.argv[0]).name == "__main__.py":
        command, kept["PYTHONPATH"] = [sys.executable, "-P", "-m", "bot"], str(Path(__file__).resolve().parents[3])
    lines = [
        "# Written by `betimes daily --install-reminder`.",
        "umask 077",
        f"exec >>{shlex.quote(str(log))} 2>&1",
        f"cd {shlex.quote(str(Path.cwd()))} || exit",
        *(f"export {name}={shlex.quote(value)}" for name, value in sorted(kept.items())),
        f"exec {shlex.join(command)} goal tick --quiet",
    ]
    withheld = tuple(name for name in secret if getattr(later, _field(name)) != getattr(settings, _field(name)))
    return Script(path, "\n".join(lines) + "\n", log, withheld, later.telegram_token is not None)


def _field(name: str) -> str:
    return name[len(PREFIX) :].lower()


def _is_secret(settings: Settings, name: str, value: str) -> bool:
    if _field(name).endswith("_url"):  # An address can carry a password or a key.
        address = urlsplit(value.strip())
        return bool(address.username or address.password or address.query) or any(s in value for s in settings.secrets)
    return isinstance(getattr(settings, _field(name)), SecretStr)


def _settings_without(names: list[str]) -> Settings:
    """Load the settings as the timer will find them, without these environment variables."""
    taken = {name: os.environ.pop(name) for name in names}
    try:
        return load_settings()
    except OperatorError as error:
        raise OperatorError(
            f"A scheduled tick could not start, since no secret is written for it: {error} "
            f"Put {', '.join(names)} in .env, and try again."
        ) from None
    finally:
        os.environ.update(taken)

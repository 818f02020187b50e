"""`betimes setup`: the first-run questions."""

import asyncio
import getpass
import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values
from telegram.error import InvalidToken, TelegramError

from bot.channels.telegram.api import connect
from bot.cli.setup_model import ask_model
from bot.settings import PREFIX, Settings, check_token, settings_file
from core.errors import OperatorError
from core.proxy import require_usable_proxy

_TRIES = 3


def setup(settings: Settings) -> None:
    """Ask for the token and the model, saving each as soon as it is known, so that stopping later loses nothing."""
    print("In Telegram, send /newbot to @BotFather. It answers with a token.")
    try:
        token = _ask_token(settings)
    except EOFError:
        raise OperatorError("Setup ended early, and nothing was saved.") from None
    if token:
        _save_and_report({"TELEGRAM_TOKEN": token})
    try:
        model = ask_model(settings, _ask)
    except EOFError:
        print("\nThe model settings were left as they were.")
    else:
        if model:
            _save_and_report(_pinned_to_old_server(model) | model)
    start = "start the bot with `betimes run`" if token or settings.telegram_token else "try `betimes chat`"
    print(f"Check it all with `betimes doctor`, then {start}.")


def _ask(prompt: str, *, secret: bool = False) -> str:
    return (getpass.getpass(prompt) if secret and sys.stdin.isatty() else input(prompt)).strip()


def _save_and_report(values: Mapping[str, str]) -> None:
    """Save settings, and warn of any that the environment or .env overrides."""
    print(f"Saved to {save(values)}, which only you can read.")
    overrides = _read(Path(".env")) | {name: value for name, value in os.environ.items() if value}
    for name, value in values.items():
        if overrides.get(PREFIX + name, value) != value:
            print(f"{PREFIX}{name} is also set in the environment or .env, which wins. Remove it there.")


def _pinned_to_old_server(model: Mapping[str, str]) -> dict[str, str]:
    """Return the settings that keep a fallback or embedding model on the old main server when that changes."""
    old = {name.removeprefix(PREFIX): value for name, value in _read(settings_file()).items()}
    values = {}
    if old.get("LLM_URL", model["LLM_URL"]) != model["LLM_URL"]:
        for group in ("FALLBACK", "EMBEDDING"):
            if f"{group}_MODEL" in old and old.get(f"{group}_URL", old["LLM_URL"]) == old["LLM_URL"]:
                values[f"{group}_URL"] = old["LLM_URL"]
                values[f"{group}_KEY"] = old.get(f"{group}_KEY") or old.get("LLM_KEY", "")
    return values


def _read(path: Path) -> dict[str, str]:
    return {name: value for name, value in dotenv_values(path, interpolate=False).items() if value}


def _ask_token(settings: Settings) -> str | None:
    enter = "keeps the one you have" if settings.telegram_token else "skips Telegram"
    for _ in range(_TRIES):
        if not (typed := _ask(f"Token (it won't be shown; Enter {enter}): ", secret=True)):
            return None
        try:
            token = check_token(typed)
            print(f"That is @{asyncio.run(_username(token, settings.telegram_api_url))}.")
        except ValueError as error:
            print(f"A token {error}.", file=sys.stderr)
        except InvalidToken:
            print("Telegram refused that token.", file=sys.stderr)
        except TelegramError:
            raise OperatorError("Can't reach Telegram to check the token, so nothing was saved.") from None
        else:
            return token
    raise OperatorError("No good token was given, so nothing was saved.")


async def _username(token: str, url: str) -> str | None:
    require_usable_proxy(url)
    async with connect(token, url) as api:
        return (await api.get_me()).username


def save(values: Mapping[str, str]) -> Path:
    """Merge values into the settings file, removing empty ones. Others can never read it, even half written."""
    path = settings_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        merged = dotenv_values(path, interpolate=False) | {PREFIX + name: value for name, value in values.items()}
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
            file.writelines(f"{name}={_quoted(value)}\n" for name, value in merged.items() if value)
        os.replace(file.name, path)
    except OSError as error:
        raise OperatorError(f"Can't write {path}: {error.strerror}.") from None
    return path


def _quoted(value: str) -> str:
    plain = not set(value) & set(" #'\"\\")
    return value if plain else "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"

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

from bot.settings import PREFIX, Settings, check_token, settings_file
from bot.telegram.api import connect
from core.errors import OperatorError

_TRIES = 3


def setup(settings: Settings) -> None:
    print("In Telegram, send /newbot to @BotFather. It answers with a token.")
    token = _ask_token(settings)
    path = save({"TELEGRAM_TOKEN": token})
    print(f"Saved to {path}, which only you can read.\nNow start the bot with `betimes run`.")


def ask(prompt: str, *, secret: bool = False) -> str:
    try:
        return (getpass.getpass(prompt) if secret and sys.stdin.isatty() else input(prompt)).strip()
    except EOFError:
        raise OperatorError("Setup ended early, and nothing was saved.") from None


def _ask_token(settings: Settings) -> str:
    for _ in range(_TRIES):
        try:
            token = check_token(ask("Token (it won't be shown): ", secret=True))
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
    async with connect(token, url) as api:
        return (await api.get_me()).username


def save(values: Mapping[str, str]) -> Path:
    """Merge into the settings file, which is never readable by others, not even half written."""
    path = settings_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        merged = {
            **dotenv_values(path, interpolate=False),
            **{PREFIX + name: value for name, value in values.items()},
        }
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
            file.writelines(f"{name}={_quoted(value or '')}\n" for name, value in merged.items())
        os.replace(file.name, path)
    except OSError as error:
        raise OperatorError(f"Can't write {path}: {error.strerror}.") from None
    return path


def _quoted(value: str) -> str:
    plain = not set(value) & set(" #'\"\\")
    return value if plain else "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"

"""The part of `betimes setup` that chooses a language model."""

import asyncio
import os
import re
from contextlib import aclosing
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

import httpx

from bot.settings import Settings, check_url
from core.http import Http

_MAX_LISTED = 20
_NO_MODEL = dict.fromkeys(("LLM_URL", "LLM_MODEL", "LLM_KEY", "FALLBACK_URL", "FALLBACK_MODEL", "FALLBACK_KEY"), "")


class AskUser(Protocol):
    def __call__(self, prompt: str, *, secret: bool = False) -> str: ...


@dataclass(frozen=True)
class Preset:
    name: str
    summary: str
    url: str = ""
    hosted: bool = False  # Its address is fixed.
    needs_key: bool = False
    model: str = ""  # Only names that the provider keeps current.
    warning: str = ""


NONE = Preset("none", "reminders, goals and notes work without one")
OLLAMA = Preset("Ollama", "on your own machine")
PRESETS = (
    NONE,
    OLLAMA,
    Preset("llama.cpp", "on your own machine; start it with --jinja", "http://localhost:8080/v1"),
    Preset("OpenAI", "paid", "https://api.openai.com/v1", hosted=True, needs_key=True),
    Preset(
        "OpenRouter",
        "many models; the free ones allow about 50 requests a day",
        "https://openrouter.ai/api/v1",
        hosted=True,
        needs_key=True,
        warning="The providers of OpenRouter's free models may keep what they are sent, and train on it.",
    ),
    Preset(
        "Kilo",
        "free models with no key, 200 requests an hour",
        "https://api.kilo.ai/api/gateway",
        hosted=True,
        model="kilo-auto/free",
        warning="Kilo's free models may keep what they are sent, and train on it. Kilo says to send no personal data.",
    ),
    Preset(
        "Gemini",
        "its free tier allows about 20 requests a day, too few for daily use",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        hosted=True,
        needs_key=True,
        model="gemini-flash-latest",
        warning="On Gemini's free tier, Google may keep what it is sent, and use it to improve its products.",
    ),
    Preset("Anthropic", "paid", "https://api.anthropic.com/v1", hosted=True, needs_key=True),
    Preset("other", "any OpenAI-compatible server"),
)


def ask_model(settings: Settings, ask: AskUser) -> dict[str, str] | None:
    """Ask which model to use. Return the settings to save, or None to leave them as they are."""
    preset = _ask_preset(settings, ask)
    if preset is None:
        return None
    if preset is NONE:
        return _NO_MODEL
    url, key, names = preset.url, "", None
    if preset is OLLAMA:
        url = ollama_url(os.environ.get("OLLAMA_HOST", ""))
        if (names := _models(url, "")) is None:
            print("No Ollama answers. Start it with `ollama serve`, or say where it runs.")
        else:
            print("Found Ollama." if names else "Found Ollama, with no models yet. Get one with `ollama pull`.")
    if names is None:
        url = url if preset.hosted else _ask_url(url, ask)
        if preset is OLLAMA:
            url = ollama_url(url)
        else:
            key = _ask_key(settings, preset, url, ask)
        if preset.needs_key and not key:
            print(f"{preset.name} needs a key, so the model settings were left as they were.")
            return None
        names = _models(url, key)
    if not (model := _ask_name(preset, names, ask)):
        print("No model was named, so the model settings were left as they were.")
        return None
    return {"LLM_URL": url, "LLM_MODEL": model, "LLM_KEY": key}


def ollama_url(host: str) -> str:
    """Turn an OLLAMA_HOST value into an API URL. The scheme, the host and the port may each be missing."""
    host = host.strip().removesuffix("/").removesuffix("/v1")
    try:
        parts = urlsplit(host if "://" in host else f"//{host}")
        port = parts.port or (None if parts.scheme else 11434)
    except ValueError:
        return ollama_url("")
    # "Every interface" is an address to listen on, not one to call.
    name = "localhost" if parts.hostname in (None, "0.0.0.0", "::") else str(parts.hostname)
    name = f"[{name}]" if ":" in name else name
    return f"{parts.scheme or 'http'}://{name}{f':{port}' if port else ''}{parts.path}/v1"


def _ask_preset(settings: Settings, ask: AskUser) -> Preset | None:
    print("\nA language model lets Betimes converse and look things up.")
    for number, preset in enumerate(PRESETS, 1):
        print(f"  {number}. {preset.name}: {preset.summary}")
    choices = {word: each for n, each in enumerate(PRESETS, 1) for word in (str(n), each.name.lower())}
    enter = f"keeps {settings.llm_model}" if settings.llm_model else "skips this"
    while typed := ask(f"Which one (Enter {enter})? ").lower():
        if not (chosen := choices.get(typed)):
            print(f"Give a number from 1 to {len(PRESETS)}, or a name.")
        elif not chosen.warning:
            return chosen
        else:
            print(f"{chosen.warning}\nBetimes sends a model your messages, notes, goals and places.")
            if ask("Use it all the same (y/N)? ").lower() in ("y", "yes"):
                return chosen
    return None


def _ask_url(usual: str, ask: AskUser) -> str:
    while True:
        try:
            typed = ask(f"Address (Enter for {usual}): " if usual else "Address, usually ending in /v1: ")
            return check_url(typed or usual).removesuffix("/chat/completions")
        except ValueError as error:
            print(f"That {error}.")


def _ask_key(settings: Settings, preset: Preset, url: str, ask: AskUser) -> str:
    # A key is kept only for the address that it was given for.
    old = settings.llm_key.get_secret_value() if settings.llm_key and url == settings.llm_url else ""
    enter = "; Enter keeps the one you have" if old else "" if preset.needs_key else "; Enter for none"
    while not re.fullmatch(r"[!-~]*", key := ask(f"Key (it won't be shown{enter}): ", secret=True)):
        print("Give the key alone, with no spaces or unusual characters.")
    return key or old


def _ask_name(preset: Preset, names: list[str] | None, ask: AskUser) -> str:
    if names is None:
        print("The server did not list its models. Check the address and the key, or name one all the same.")
    names = names or []
    listed = names if len(names) <= _MAX_LISTED else []
    if names and not listed:
        print(f"It has {len(names)} models. Give a part of a name to see those that match.")
    usual = preset.model or (names[0] if len(names) == 1 else "")
    while True:
        for number, name in enumerate(listed, 1):
            print(f"  {number}. {name}")
        typed = ask(f"Model, one that can use tools{f' (Enter for {usual})' if usual else ''}: ")
        if not typed or typed in names:
            return typed or usual
        if typed.isdecimal():
            if 1 <= int(typed) <= len(listed):
                return listed[int(typed) - 1]
            print("No model has that number.")
        elif matching := [name for name in names if typed.lower() in name.lower()]:
            listed = matching[:_MAX_LISTED]
        elif not names or ask("The server does not list that one. Use it all the same (y/N)? ").lower() in ("y", "yes"):
            return typed


def _models(url: str, key: str) -> list[str] | None:
    """Return the names of the server's chat models, or None if it gives no list."""

    async def get() -> httpx.Response:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        async with aclosing(Http()) as http:
            return await http.client.get(f"{url}/models", headers=headers, timeout=5)

    try:
        rows = asyncio.run(get()).raise_for_status().json()["data"]
        names = [row["id"].removeprefix("models/") for row in rows or ()]  # Gemini's prefix.
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError, AttributeError):
        return None
    return sorted(name for name in names if name.isprintable() and "embed" not in name.lower())

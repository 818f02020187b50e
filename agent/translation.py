"""Has the model put a short reply into English, for the reader or the check of claims."""

import asyncio
import logging

from agent.gateway import Gateway
from agent.prompt import Prompt, prompt_text
from core.base_model import Schema
from core.model import ModelError
from core.tool import Words
from core.user import Caller

log = logging.getLogger(__name__)

_SECONDS = 30


class Translation(Schema):
    english: Words


async def to_english(gateway: Gateway, caller: Caller, text: str) -> str | None:
    """Return a text in English, or None if the model fails. It is shown nothing else, so no page can sway it."""
    try:
        async with asyncio.timeout(_SECONDS):
            prompt = Prompt(prompt_text("translation"), f"Put into English: {text}")
            return (await gateway.structured(caller, prompt, Translation)).english
    except (ModelError, TimeoutError) as error:
        log.info("A reply went untranslated: %s", str(error) or "it took too long")
        return None

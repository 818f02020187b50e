"""Reads the standard `mcpServers` JSON file."""

from importlib.util import find_spec
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError, model_validator

from core.base_model import Schema
from core.errors import OperatorError, Refusal, first_problem
from core.files import read_text


class ServerConfig(Schema):
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = ""
    headers: dict[str, str] = {}
    type: str = ""
    disabled: bool = False

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if not (self.command or self.url):
            raise ValueError("each server needs a command or a url")
        return self


class _File(Schema):
    servers: dict[str, ServerConfig] = Field(alias="mcpServers")


def require_sdk() -> None:
    if find_spec("mcp") is None:
        raise OperatorError("MCP needs an extra: pip install 'betimes[mcp]'")


def servers_in(path: Path) -> dict[str, ServerConfig]:
    try:
        listed = _File.model_validate_json(read_text(path, 1)).servers
    except Refusal as refusal:
        raise OperatorError(f"BETIMES_MCP_CONFIG: {refusal}") from None
    except ValidationError as error:
        raise OperatorError(f"BETIMES_MCP_CONFIG: in {path}, {first_problem(error)}") from None
    require_sdk()
    return {name: server for name, server in listed.items() if not server.disabled}

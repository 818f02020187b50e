"""The base of everything that pydantic checks."""

from pydantic import BaseModel, ConfigDict


class Schema(BaseModel):
    """A pydantic model whose validator is built on first use, since building them all would slow the start."""

    model_config = ConfigDict(defer_build=True)

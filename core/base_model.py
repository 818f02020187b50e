"""The base of everything that pydantic checks."""

from pydantic import BaseModel, ConfigDict


class Schema(BaseModel):
    """Its validator is built on first use. Most are never used in a run, and building them all slows the start."""

    model_config = ConfigDict(defer_build=True)

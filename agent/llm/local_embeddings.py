"""Vectors from a small model that runs in this process. It needs the `embeddings` extra."""

import asyncio
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

from core.model import ModelError

MODEL = "Xenova/all-MiniLM-L6-v2"  # The ONNX build of sentence-transformers/all-MiniLM-L6-v2, under Apache 2.0.


def is_installed() -> bool:
    return find_spec("fastembed") is not None


class LocalEmbeddings:
    name = MODEL

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = Lock()

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        try:
            return await asyncio.to_thread(self._embed, texts)
        except (OSError, ValueError) as error:
            raise ModelError(f"Can't load {MODEL} from Hugging Face ({type(error).__name__}).") from None

    def _embed(self, texts: Sequence[str]) -> list[list[float]]:
        with self._lock:
            return [each.tolist() for each in self._model.embed(list(texts), batch_size=16)]

    @cached_property
    def _model(self) -> Any:
        """The model, which is downloaded on first use."""
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        if all(each["model"] != MODEL for each in TextEmbedding.list_supported_models()):
            TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), 384)
        return TextEmbedding(MODEL, cache_dir=str(self._folder), threads=1)

"""Vectors from an OpenAI-compatible server."""

import math
from collections.abc import Sequence
from functools import partial

from agent.llm.endpoint import Endpoint, Json
from agent.llm.failures import NOT_AN_ANSWER, Failure

_BATCH = 32  # Keeps an answer under the size limit at 4,096 dimensions.


class Embeddings:
    def __init__(self, endpoint: Endpoint) -> None:
        self.name = endpoint.model
        self._endpoint = endpoint

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        vectors: list[list[float]] = []
        for start in range(0, len(texts), _BATCH):
            vectors += await self._endpoint.with_retries(partial(self._batch, texts[start : start + _BATCH]))
        return vectors

    async def _batch(self, texts: Sequence[str]) -> list[list[float]]:
        vectors: list[list[float]] = []

        def take(answer: Json) -> None:
            rows = sorted(answer["data"], key=lambda row: row.get("index") or 0)  # Gemini leaves out a zero.
            vectors.extend([float(number) for number in row["embedding"]] for row in rows)

        await self._endpoint.post("/embeddings", {"input": list(texts)}, take)
        valid = all(vector and len(vector) == len(vectors[0]) and all(map(math.isfinite, vector)) for vector in vectors)
        if len(vectors) != len(texts) or not valid:
            raise Failure(NOT_AN_ANSWER)
        return vectors

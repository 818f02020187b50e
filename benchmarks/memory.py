"""Measures how often `memory_search` returns the messages that answer a question about a long conversation.

    python -m benchmarks.memory [FILE...]

A file has `lines` (day, role, text) and `questions` (text, and the indexes of its evidence). The `embeddings` extra is
used where it is installed, and then both figures are printed.
"""

import asyncio
import json
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from platformdirs import user_cache_path

from actions.memory import RECALLED_TOKENS
from agent.llm import local_embeddings
from agent.memory.recall import Recall
from core.user import Caller, Origin
from language.when.past import period_in
from storage import history, users
from storage.database import open_database
from storage.history import HistoryLine

START = datetime(2027, 1, 4, 12, tzinfo=UTC)


async def shares_found(conversation, embedder):
    """Return for each question the share of its evidence that the search returned."""
    lines, shares = conversation["lines"], []
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder) / "betimes.db") as db:
            async with db.transaction():
                user = await users.find_or_add(db, 1)
                for each in lines:
                    at = START + timedelta(days=each["day"])
                    await history.add(db, user.id, HistoryLine(0, each["role"], Origin.USER, each["text"], at))
            caller = Caller(user.id, ZoneInfo("UTC"), at + timedelta(days=30))
            for question in conversation["questions"]:
                period = period_in(question["text"], caller)
                found, _ = await Recall(db, embedder).lines(
                    caller, question["text"], RECALLED_TOKENS, period, deep=True
                )
                hits = [" ".join(lines[n]["text"].split())[:200] in "\n".join(found) for n in question["evidence"]]
                shares.append(sum(hits) / len(hits))
    return shares


def main():
    paths = [*map(Path, sys.argv[1:])] or sorted(Path(__file__).with_name("conversations").glob("*.json"))
    embedders = {"words alone": None}
    if local_embeddings.is_installed():
        embedders["with embeddings"] = local_embeddings.LocalEmbeddings(user_cache_path("betimes"))
    for name, embedder in embedders.items():
        conversations = (json.loads(path.read_text("utf-8")) for path in paths)
        shares = [share for each in conversations for share in asyncio.run(shares_found(each, embedder))]
        print(f"{name}: {sum(shares) / len(shares):.1%} of the evidence for {len(shares)} questions")


if __name__ == "__main__":
    main()

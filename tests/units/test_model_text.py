from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from pydantic import BaseModel

from agent import claims
from agent.anchor import bare_anchor
from agent.gateway import Budget, Gateway, Meter
from agent.markdown import render
from agent.prompt import Prompt, estimate_tokens, head_and_tail
from core.model import Completion, PromptMessage
from core.user import Caller
from storage.database import open_database


@pytest.mark.parametrize(
    ("markdown", "plain", "styled"),
    [
        ("**Hi** _there_, `a<b`", "Hi there, a<b", {"bold": "Hi", "italic": "there", "code": "a<b"}),
        ("List<int>, 2*3*4, snake_case_name &amp;", "List<int>, 2*3*4, snake_case_name &amp;", {}),
        ("# Plan\n- one\n- two\n  3. deep\n\nEnd", "Plan\n\n• one\n• two\n3. deep\n\nEnd", {"bold": "Plan"}),
        ("[site](https://example.org) [x](tg://y)", "site x (tg://y)", {"text_link": "site"}),
        ("```\nx = 1\n```", "x = 1", {"pre": "x = 1"}),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a | b\n1 | 2", {"bold": "b"}),
    ],
)
def test_markdown_becomes_spans_and_loses_nothing(markdown, plain, styled):
    text = render(markdown)
    assert (text.plain, {span.style: text.plain[span.start : span.end] for span in text.spans}) == (plain, styled)


@pytest.mark.parametrize(
    ("reply", "is_claim"),
    [
        ("Okay, I will remind you at 5.", True),
        ("Got it, I'll remind you so you do not miss it.", True),
        ("Your reminder for the dentist has been set.", True),
        ("I've created a new goal for you.", True),
        ("The reminder has been cancelled.", True),
        ("You'll get a reminder tomorrow!", True),
        ("I've set a reminder for 5pm, anything else?", True),
        ("Your reminder is **set** for 5pm.", True),
        ("Listo, te lo recordaré mañana.", True),
        ("I've saved that to memory.", True),
        ("Saka's goal was made by Odegaard.", False),
        ("Tap Save. The alarm is set.", False),
        ("Shall I remind you at 5?", False),
        ("Tell me when, and I'll remind you.", False),
        ("You have no reminders set.", False),
        ("I can set a reminder or a goal.", False),
    ],
)
def test_claims_are_told_from_offers(reply, is_claim):
    assert bool(claims.claims_in(reply, asked=False)) == is_claim


def test_a_long_result_keeps_its_head_and_its_tail():
    short = head_and_tail("start " + "filler 漢 " * 5000 + "finish", 100)
    assert (short[:5], short[-6:]) == ("start", "finish")
    assert 80 < estimate_tokens(short) <= 100


@pytest.mark.parametrize(
    ("zone", "month", "season"),
    [("Europe/Oslo", 5, "Late Spring"), ("Europe/Oslo", 12, "Early Winter"), ("America/Santiago", 5, "Late Autumn")],
)
def test_the_season_comes_in_thirds_and_is_reversed_in_the_south(zone, month, season):
    assert season in bare_anchor(Caller(1, ZoneInfo(zone), datetime(2027, month, 15, tzinfo=UTC)))


async def test_a_bad_structured_answer_is_repaired_once_where_a_user_waits(tmp_path):
    class Shape(BaseModel):
        n: int

    class Forgetful:
        answers = iter(['{"n": "many"}', '{"n": 3}'])

        async def complete(self, request, on_text=None):
            self.last = request.entries[-1].content
            return Completion(PromptMessage("assistant", next(self.answers)))

    async with open_database(tmp_path / "betimes.db") as db:
        gateway = Gateway(db, model := Forgetful(), Meter(db, Budget(9, 10**6)), 4096)
        caller = Caller(1, ZoneInfo("UTC"), datetime(2027, 1, 1, tzinfo=UTC))
        assert (await gateway.structured(caller, Prompt("Count.", "How many?"), Shape)).n == 3
    assert "n: Input should be a valid integer" in model.last

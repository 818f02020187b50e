"""What a remark can tell: something that is coming up, or news of something that is stored."""

from dataclasses import dataclass
from typing import Literal

from language.intents import Thing
from language.mentions.classifier import RemarkKind
from language.mentions.dates import When

Change = Literal["move", "finish", "cancel"]


@dataclass(frozen=True)
class Mention:
    kind: RemarkKind
    title: str
    said: str
    when: When | None
    lead_days: int = 0  # How long the user says that it takes to arrange.


@dataclass(frozen=True)
class Update:
    change: Change
    things: tuple[Thing, ...]  # The one that it is about, or else those to ask about, likeliest first.
    sure: bool
    when: When | None = None  # Where it moves to.
    likely: bool = True  # If it is not even that, it is asked about but hardly held.


News = Mention | Update

"""English phrases that show what a message is doing, for the signals about a conversation with a model."""

import re
from functools import cached_property

from language.keywords import looks_english


class Cue:
    """A pattern that matches as whole words, with or without apostrophes. It is compiled on first use."""

    def __init__(self, pattern: str) -> None:
        self._source = rf"\b(?:{pattern})\b".replace("'", "['’]?")

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)

    def search(self, text: str) -> re.Match[str] | None:
        return self._pattern.search(text)

    def without(self, text: str) -> str:
        return self._pattern.sub(" ", text)


_NOT_YET = Cue(r"not|\w+n't|never|yet|still|(?:need|have|has|got|going|want) to|will|'ll|gotta|must|should|if|once")
_CLOSING = Cue(
    r"(?:that|it|this) (?:fixed|solved|did|was) it|(?:that|it|this) (?:worked|works|helped)|work(?:s|ing) (?:now|again)"
    r"|fixed|solved|sorted|resolved|figured|found (?:it|the)|all good|all green|never ?mind|nvm|giv(?:e|ing) up"
    r"|did the trick|back up|looks? (?:fine|good)|(?:it's|is) (?:fine|up|back)"
)

TROUBLE = Cue(
    r"\w*errors?|\w*exception|traceback|bug(?:gy)?|debug\w*|crash\w*|fail(?:s|ed|ing|ure)|broken?|segfault\w*"
    r"|tim(?:es|ing|ed) ?out|timeouts?|[45]0\ds?|hangs|freez(?:es|ing)|leak(?:s|ing)?|flaky|stuck|refused|denied|throws"
    r"|(?:prints?|returns?|shows?|gives?|giving) (?:the |a )?wrong|can't figure out"
    r"|(?:not|isn't|stopped) (?:working|loading|starting|connecting|printing|charging)|keeps? \w+ing"
    r"|(?:won't|doesn't|can't|cannot|will not) (?:work|start|load|boot|connect|compile|build|print|open|run|turn|"
    r"charge|sync|drain|log ?in|get)"
)
NO_TROUBLE = Cue(r"(?:i|we|he|she) (?:just )?(?:failed|broke up)|what (?:does|is) .* mean|what is an?")
REPROACH = Cue(
    r"you (?:still )?(?:there|around|alive)|miss(?:ed|ing)? (?:you|our)|heard? from you|just checking in"
    r"|long time|lonely"
    r"|been (?:a while|so long|\w+ (?:days|hours)|a week|quiet|silent)|forg[eo]t\w* (?:about )?me|ignor\w+ me"
    r"|abandon\w*"
    r"|where (?:have|did) you|silence|since (?:we|you) last|disappeared"
)
SUGGESTION = Cue(r"try|check|run|restart|set|add|use|increase|raise|remove|clear|look|make sure|suggest|could|should")
SHIPPED = Cue(
    r"deploy\w*|shipp(?:ed|ing)|(?:i|we|just|'ve) (?:launched|released|published)|\w+'s (?:up|live)|pushed"
    r"|rolled out|migrated|(?:is|went|now) (?:live|up)"
)

_ASPIRING = Cue(
    r"want\w*|wanna|wish\w*|hop(?:e|es|ing)|dream\w*|\w+'d|would|could|should|ought|must|need\w*|will|'ll|gonna|might"
    r"|(?:going|have|got|like|love|time) to|plan\w*|aim\w*|goals?|intend\w*|mean(?:t|ing)|think\w*|consider\w*"
    r"|try\w*|decided|determined|resolution|ambition|bucket list|some ?day|one day|maybe|start\w*|learn\w*|saving"
    r"|training|working on|signed up|(?:this|next) year"
)
_PASSING = Cue(r"later(?! (?:this|in)\b)|in a (?:bit|while)|tonight")
UNFINISHED = Cue(r"later|tomorrow|next week|waiting|(?:need|have|going|meaning) to|worried|nervous|not sure|hear back")


def sentences(text: str) -> list[str]:
    pieces = re.split(r"(?<=[.!?])(?<!\b(?:[DM]r|Ms|St)\.)(?<!\bMrs\.)(?<!\bProf\.)\s+|\n+", text)
    return [each.strip() for each in pieces if each.strip()]


def may_be_a_wish(title: str, said: str) -> bool:
    """Whether the user's words could state a wish, as any that are not English may. Small models see too many."""
    return not looks_english(said) or bool(_ASPIRING.search(said) and not _PASSING.search(title))


def is_closing(text: str) -> bool:
    return any(_CLOSING.search(each) and not _NOT_YET.search(each) for each in _clauses(text))


def _clauses(text: str) -> list[str]:
    return re.split(r"[,.;!]\s|\n|\bbut\b", text)

"""English phrases that show what a message is doing, such as reporting trouble or saying that a thing is done."""

import re
from functools import cached_property
from typing import Literal

from language.keywords import keywords, looks_english, word_overlap

MentionKind = Literal["expiry", "celebration", "event", "promise"]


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


_MENTION_CUES: dict[MentionKind, Cue] = {
    "expiry": Cue(
        r"expir(?:es?|ing|y|ation)|(?:runs?|running) out|laps(?:es?|ing)|(?:auto-?)?renew(?:s|al)|needs? renewing"
        r"|(?:valid|good|covered|paid) (?:until|till?|through|up to)|due(?! to\b)|deadline|cut-?off|last (?:day"
        r"|date|chance)"
        r"|(?P<thing>visa|pass|cert|certificate|licen[cs]e|domain|insurance|card|passport|trial|lease|"
        r"contract|subscription|warranty|offer|policy|cover|membership|permit|plan|deal|rate) "
        r"(?:ends|dies|finishes|is up|is ending)|(?:registrations?|applications?|entry|entries|enrol+ment"
        r"|window|sign-?ups?|"
        r"bookings?|submissions?) (?:closes?|ends?)"
    ),
    "celebration": Cue(
        r"birthday|b-?day|anniversary|wedding|(?:turns|turning|will be) (?:\d+|\w+(?:ty|teen)|one|two|three"
        r"|four|five|six|seven|eight|nine|ten)"
    ),
    "promise": Cue(
        r"(?:needs?|ha(?:ve|s)|got|supposed|meant|ought|agreed) to|gotta|must|promised?|owe|expects?|expecting"
        r"|wants? (?:my|the|it|them)"
        r"|(?:said|told [\w ]{2,20}) (?:that )?(?:i|we)(?:'d|'ll| would| will)|mustn't forget"
        r"|by (?:the \d\w+|\d+(?:st|nd|rd|th)|\d+ [a-z]+|[a-z]+ \d+|\w+day|tomorrow|next \w+|the end)"
    ),
    "event": Cue(
        r"interview|exam|test|quiz|viva|flight|fly(?:ing)?|ferry|trip|appointment|appt|check-?up|see me|dentist"
        r"|doctor|vet|scan"
        r"|surgery|operation|meeting|review|presentation|presenting|talk|pitch|demo|launch|conference|workshop|party"
        r"|concert|recital|gig|play|match|race|tournament|audition|inspection|hearing|funeral|graduation|dinner|lunch"
        r"|moving|visit(?:s|ing)?|arriv(?:es|ing)|lands|coming (?:over|round|to)|booked|tickets"
    ),
}
_PAST = Cue(r"was|were|went|had|expired|ran out|lapsed|ago|yesterday|last (?:night|week|month|year|\w+day)")
_NOT_HAPPENING = Cue(
    r"if only|i wish|imagine|not (?:my|our) problem|(?:don't|doesn't|no) (?:need|have) to|no need|not going"
    r"|translate|(?:don't|doesn't) have|isn't|cancel+ed"
)
_NO_NUDGE = Cue(
    r"automatically|auto-?pay|direct debit|standing order|(?:sees?|seeing) to|takes? care of|all (?:planned|arranged)"
    r"|(?:don't|didn't|not to|never) (?:mention|bring|raise|remind)|my late|would have been|passed away|no worries"
)
_OWN = Cue(r"i|my|me|we|our|us|got|moved|postponed|rescheduled")
_OTHERS = Cue(
    r"neighbou?r|roommate|flatmate|housemate|colleague|co-?worker|someone|somebody|patients?|customers?"
    r"|(?:his|her|their) \w+(?: \w+)? (?:is|expires|runs)"
)
_DONE = Cue(
    r"done|did|sorted|handled|dealt|taken care|took care|finished|completed|renewed|extended|replaced|paid|sent|emailed"
    r"|posted|mailed|submitted|filed|handed|booked|bought|ordered|got (?:\w+ )?new|returned|called|rang|phoned"
    r"|signed|registered"
    r"|applied|cancel+ed|called off|fixed|rotated|checked|picked up|dropped off|delivered|transferred|is off|is in"
)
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
MOVED = Cue(r"actually|moved|now|changed|postponed|instead|extended|pushed|rescheduled|correction")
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
LATER = Cue(r"later|in a (?:bit|while)|tonight|tomorrow|after \w+|in (?:an?|\d+|half an) \w+|keep an eye|check|look")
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


def mention_kind(sentence: str) -> MentionKind | None:
    return next((kind for kind, cue in _MENTION_CUES.items() if cue.search(sentence)), None)


def is_own_future(clause: str) -> bool:
    """Whether the clause is about the user's own future."""
    kind = mention_kind(clause)
    others = (_OTHERS.search(clause) and kind in ("expiry", "event")) or (kind == "event" and not _OWN.search(clause))
    return not (_PAST.search(clause) or _NOT_HAPPENING.search(clause) or others)


def needs_no_nudge(message: str) -> bool:
    """Whether the message says that nothing needs doing, or that the subject is not to be raised."""
    return bool(_NO_NUDGE.search(message))


def may_be_a_wish(title: str, said: str) -> bool:
    """Whether the user's words could state a wish, as any that are not English may. Small models see too many."""
    return not looks_english(said) or bool(_ASPIRING.search(said) and not _PASSING.search(title))


def is_closing(text: str) -> bool:
    return any(_CLOSING.search(each) and not _NOT_YET.search(each) for each in _clauses(text))


def is_done(text: str) -> bool:
    return any(_DONE.search(each) and not _NOT_YET.search(each) for each in _clauses(text))


def count_done_words(text: str, things: list[str]) -> int:
    """Count the subject words in `things` that a message reports as done. One alone counts only if unmistakable."""
    best = 0
    for clause in _clauses(text) if things else ():
        if not is_done(clause) or clause.rstrip().endswith("?"):
            continue
        rest = subject_words(clause)
        named = [thing for thing in things if overlap([thing], " ".join(rest))]
        if len(named) > 1 or things[-1] in named or len(named) == len(rest):
            best = max(best, len(named))
    return best


def overlap(things: list[str], text: str) -> float:
    """Return the share of `things` that a text names, also in short form: "cert" for "certificate"."""
    words = [word for word in keywords(text, None) if len(word) > 3]
    named = [thing for thing in things if word_overlap(thing, text) or any(thing.startswith(word) for word in words)]
    return len(named) / len(things) if things else 0


def expiring_thing(text: str) -> list[str]:
    """Return the words for what expires. The last says what kind of thing it is."""
    expiry = _MENTION_CUES["expiry"].search(text)
    return subject_words(_clauses(text[: max(expiry.start(), expiry.end("thing"))])[-1]) if expiry else []


def subject_words(task: str) -> list[str]:
    """Return the keywords that tell one follow-up from another."""
    for cue in (_MENTION_CUES["expiry"], _MENTION_CUES["promise"], _DONE, _ASIDES):
        task = cue.without(task)
    return [word for word in keywords(task) if len(word) > 2]


def _clauses(text: str) -> list[str]:
    return re.split(r"[,.;!]\s|\n|\bbut\b", text)


_ASIDES = Cue(
    r"btw|by the way|fyi|ugh|apparently|anyway|realis?z?ed|noticed|remembered|really|only|actually|new|today"
    r"|morning|out|off"
)

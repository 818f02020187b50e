"""The closed classes of English words that the reader needs. Phrasings belong in `examples/`, and not here."""

from language.intents import ThingKind


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What users call the kinds of thing that Betimes keeps, in the singular.
THING_NOUNS: dict[str, tuple[ThingKind, ...]] = {
    "reminder": ("reminder", "alarm", "sent"),
    "alarm": ("alarm",),
    "timer": ("timer",),
    "list": ("item", "list"),
    "item": ("item",),
    "habit": ("habit",),
    "goal": ("goal", "step"),
    "step": ("step",),
    **dict.fromkeys(("calendar", "schedule", "agenda", "diary", "event", "appointment"), ("commitment", "reminder")),
}
VAGUE_NOUNS = _set("thing stuff task entry plan appt")  # They name no kind, and no one thing.
EVERYTHING = _set("all everything every both whole entire")
POINTING = ("", "this", "that", "it", "this one", "that one", "this message", "of this", "something")
QUESTION_OPENERS = _set("what whats who whos how hows why where wheres which when whens is are am does did was were")
SENTENCE_OPENERS = _set("i im ive my our we the it its he hes she shes they theyre this")
SMALL_WORDS = _set(
    "a about after again all already an and any are as at be been before but by can cant could did didnt do does dont "
    "due for from get going gonna got had has have havent he her hes him his i id if ill im in is isnt it its ive just "
    "me my need no not now of off on one only or our out over said says she shes should so still that thats the their "
    "them there they theyre this till to until up us was we were weve what when which who will with wont would you your"
)
HEDGES = _set("wish hope hoping might maybe perhaps hopefully")
IN_PART = _set("half nearly almost partly started starting")
NEGATIONS = _set("no not never dont didnt wont cant")
JOINING = _set("and then also plus oh")

# Beside a time, these name no task: "no, make it 10".
BESIDE_A_TIME = _set(
    "yes yep yeah ok okay sure right no make move change it that to how what about say lets i mean meant sorry oops "
    "wait maybe instead actually then try"
)

# Past forms that no stemmer brings back to their verb, so that "paid the nursery" finds "pay the nursery".
_VERB_FORMS = """bring brought, build built, buy bought, catch caught, drink drank drunk, drive drove driven,
eat ate eaten, feed fed, find found, give gave given, go went gone, hang hung, leave left, lend lent, make made,
meet met, pay paid, call rang rung ring phoned phone, run ran, see saw seen, sell sold, send sent, speak spoke spoken,
swim swam swum, sweep swept, take took taken, teach taught, throw threw thrown, write wrote written"""
IRREGULAR_VERBS = {form: forms.split()[0] for forms in _VERB_FORMS.split(",") for form in forms.split()}

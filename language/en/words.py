"""The ordinary words by which a time is told from a task."""

from language.when.parts import MONTHS, WEEKDAYS


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DAY_NAMES = _set("today tonight tomorrow yesterday") | {name.lower() for name in WEEKDAYS}
MONTH_NAMES = frozenset(name.lower() for name in MONTHS)
UNITS = _set("sec secs seconds min mins minute minutes hr hrs hour hours days week weeks month months years")

BETWEEN = _set(", - : ; ( ) . ! ?") | {"please", "pls"}
JOINING = _set(", - ( ) of .")
TASK_OPENERS = _set("to that about")
PREPOSITIONS = _set("at @ on in by every each from until till after around within")
DETERMINERS = _set("the a an my our your his her their its good happy that this black cyber")
ALSO_PRONOUNS = _set("her that this")
COURTESIES = _set("please pls plz thanks thx ty cheers")

# Before a time, these tie it to the task: "a table for Friday", "the notes from Monday".
TIES_TO_TASK = _set("for about of from re since to is was before after")

# None of these is a noun that a number or a day could be describing.
AFTER_A_TIME = (
    _set("to that about at on in by and or for from until till every each this next starting except with remind")
    | _set("re regarding if before after when because as so but then while")
    | _set("tmrw tmr daily sharp am pm utc gmt morning afternoon evening night i")
    | _set("mon tue tues thu thur thurs fri")
    | COURTESIES
    | DAY_NAMES
)
AFTER_A_NUMBER = _set("am pm % ° percent degrees kg km mph miles dollars euros pounds $ € £ o'clock oclock")
SIGNS = _set("# $ € £ ¥ ₹")
GLUED_BEFORE_A_TIME = _set("t at in tomorrow today")
STREETS = _set("street st road rd avenue ave lane drive boulevard blvd square place close terrace court way")

# Left over beside a time, these would change it.
DANGLING_BEFORE = (
    _set("every each other late early next last past half quarter except until till between or not") | UNITS
)
DANGLING_AFTER = (
    _set("ago earlier except excluding unless or until till every each next last past am pm onwards through")
    | UNITS
    | (MONTH_NAMES - {"may", "march"})
)
# Straight after "remind me", these begin a time.
TIME_OPENERS = _set("at on in by every each next this after before when whenever once around sometime later")

MORNING_TASKS = _set("wake alarm breakfast sunrise")
EVENING_TASKS = _set("dinner supper bed bedtime sunset")
QUESTION_WORDS = _set("what what's who who's how why where which when is are do does did was were")

# Words that say nothing of the task, before "remind me" or as a message's last sentence.
CHATTER = COURTESIES | _set(
    "hey hi hello yo dear bot betimes mate good morning afternoon evening um uh er ok okay so oh also and just quick "
    "can could would will you u be kind as to mind kindly i i'd like want wondering was if thank many very much a lot "
    "in advance appreciated when it's"
)
POLITE = _set("can could would will you u please pls kindly , and so")
TITLES = _set("mr mrs ms miss dr aunt auntie uncle")
CORRECTIONS = _set("no wait sorry i mean meant actually rather make that it scratch oops")
TIME_LIKE = (
    DAY_NAMES
    | UNITS
    | (MONTH_NAMES - {"may", "march"})
    | _set("every next last until till upto except rest times day nights mornings evenings weekend weekends late early")
)
# The name of a person may follow: "call Mon", "ask June".
CONTACT_VERBS = _set("call ring phone text email message ask tell meet see visit thank")

# What time phrases are made of, by how much a word says when it is left over.
PERIODS = UNITS | _set("day year fortnight fortnights weekend weekends weekday weekdays quarter quarters decade")
SHORT_DAY_NAMES = _set("mon tue tues wed weds thu thur thurs fri sat sun")
SHORT_MONTH_NAMES = _set("jan feb mar apr jun jul aug sep sept oct nov dec")
ALSO_PEOPLE = _set("jan mar march april may jun june august")
UNKNOWN_DAYS = _set("easter thanksgiving payday eid diwali hanukkah passover midweek")
SELECTORS = _set("every each other alternate next last following previous coming upcoming this")
EDGES = _set("start beginning middle mid end")
QUALIFIERS = (
    (SELECTORS - {"this"})
    | EDGES
    | _set("before after past until till except early late later earlier ago half once twice times than within")
    | _set(
        "between through nearest closest not zero hundred dozen several few couple thing noon midnight now same daytime"
    )
    | _set("morning afternoon evening night mornings afternoons evenings nights daily weekly monthly yearly lunch")
)
LINKS = _set(
    "the a an of on in at and or to for from by this st nd rd th am pm o'clock more less all starting , - / . + &"
)
BEFORE_AN_EVENT = _set("about of for before have got catch")  # As in "about the 8am meeting".
NUMBERED = _set("room flight extension ext number no order invoice ticket code pin bus train gate pay call dial")

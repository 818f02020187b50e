"""A fortnight in a language that is English spelt in Greek letters. Any Latin word that is sent has missed gettext."""

import re
import string
from datetime import timedelta
from functools import cache
from io import BytesIO

import pytest
from babel.messages import Catalog
from babel.messages.pofile import write_po

from core import extract_messages, i18n
from core.events import ButtonTap, SharedPlace, TextMessage, UnsupportedMessage
from handlers.commands import COMMANDS
from tests.stories import town
from tests.stories.planning import calls, decision, play
from tests.stories.test_anticipation import three_mondays
from tests.stories.world import labels, text

_GREEK = str.maketrans(string.ascii_letters, "αβψδεφγηιξκλμνοπϙρστθωςχυζ" * 2)
# Addresses, what is typed as it stands, and proper names.
_STAYS_LATIN = re.compile(
    r"https?://\S+|(?<=/settings )\w+ .*|/goal step \d+ \w+|/\w+|\w+/\w+|\w+_\w+"
    r"|\b(?:UTC|Betimes|OSRM|OpenStreetMap|Open-Meteo(?:\.com)?|Photon|English|en|el|\w+ (?:Street|Road)|Testville)\b"
    r"|\b(?:proactive|dnd|tasks|discovery|diary|brief|research|clock|language)(?=[,.: ])"
)
ADA = """/start
/remind tomorrow 9am ένα
/remind every Monday and Thursday at 7pm δύο
/remind the last Friday of every month at 9 τρία
/remind every 2 hours from 9 to 5 until Friday τέσσερα
/remind in 10 minutes until I confirm πέντε
/remind έξι
/remind 31 February επτά
/remind 03/04 οκτώ
εννέα Thursday 10:15, remind me the day before
/remind when I get home δέκα
/timer 5 min
/timer 90 min τσάι
/alarm weekdays at 7
/todo γάτα
/list shopping γάλα, αυγά
/list shopping
/list ταξίδι σάκος
/event οδοντίατρος Thursday 10:15 at Μουσείο
/deadline φόρος 20 January
/birthday Μαρία 19 January
/anniversary γάμος 14 June
/promise βιβλίο by Friday
/owed επιστροφή by 15 January
/habits add τρέξιμο
/goal add Αναφορά by 22 January
/goal show 1
/goal step 1 done
/remember κλειδί
/settings brief 07:30
/settings dnd weekends
/settings clock 12
/settings nonsense 1
/settings brief ποτέ
/mute 2h
/mute off
/agenda next week
/near pharmacy
/weather tomorrow
/go Μουσείο
/timezone Asia/Tokyo
/timezone Europe/London
/undo
/χχχ
/remnid
τι καιρό κάνει
hello
what time is it
cancel everything
what's on tomorrow
be quiet until Monday
undo"""


@cache
def pseudo_catalog():
    catalog = Catalog("el", fuzzy=False)
    for message in (each for each in extract_messages.template() if each.id):
        english = message.id if message.pluralizable else [message.id]
        greek = [re.sub(r"\{\w+\}|[^{]+", lambda part: _spelt(part[0]), each) for each in english]
        catalog.add(message.id, greek if message.pluralizable else greek[0], context=message.context)
    write_po(written := BytesIO(), catalog)
    return written.getvalue()


def _spelt(part):
    return part if part.startswith("{") else part.translate(_GREEK)


@pytest.fixture(autouse=True)
def _pseudo_language(tmp_path, monkeypatch):
    """Adds the language as anyone would: with one .po file."""
    (tmp_path / "el.po").write_bytes(pseudo_catalog())
    monkeypatch.setattr(i18n, "CATALOGS", tmp_path)
    i18n.languages.cache_clear()
    yield
    i18n.languages.cache_clear()
    i18n._catalog.cache_clear()


def english_in(lines, *typed):
    """Returns each text or label that has a Latin word which the user did not type."""
    shown = {each for line in lines for each in (text(line), *labels(line))}
    return sorted(each for each in shown if set(re.findall(r"[A-Za-z]{2,}", _STAYS_LATIN.sub("", each))) - set(typed))


async def tap_everything(world, person, tapped):
    """Taps one button of each kind that has been sent, and of each kind that those bring."""
    for line in world.lines:  # It grows meanwhile.
        for button in line.message.choices if line.user.telegram_id == person.id else ():
            name, *numbers = button.data.split(":")
            kind = (name, *numbers[:1]) if name in ("setting", "help_topic") else (name,)
            if kind not in tapped and name != "language" and not re.search("erase|forget|remove$", name):
                tapped.add(kind)
                await person.do(ButtonTap(button.data, line.message_id))
                assert not re.search("[A-Za-z]{2}", _STAYS_LATIN.sub("", world.transcript.last_toast))


async def test_no_english_slips_through(world, geo_api):
    geo_api.add("Μουσείο", *town.MUSEUM, "tourism=museum")
    geo_api.add("Φαρμακείο", *town.off(east=-300), "amenity=pharmacy")
    ada, ben = world.person(1, "Άδα", language="el"), world.person(2, "Βέν", language="el")
    await ben.say("/start")
    await ada.at(town.HOME, "start")
    await ada.say("/place home")
    for words in (*ADA.splitlines(), "/remind Βέν tomorrow 5pm ψωμί", "/list share shopping with Βέν"):
        await ada.say(words)
    for event in (UnsupportedMessage(), SharedPlace(point=town.LIDL), TextMessage("κείμενο", forwarded=True)):
        await ada.do(event)
    await ada.send("voice", b"x")
    await ada.send("photo", b"x")
    await ada.travel(town.HOME, town.MUSEUM, minutes=20, every=120)
    tapped, by_ben = set(), set()
    await tap_everything(world, ben, by_ben)
    await world.wait(days=3)
    await world.restart(down=timedelta(days=1))
    await world.wait(days=10)
    for command in COMMANDS:
        await ada.say(f"/{command.name}")
        await ada.say(f"/{command.name} χχχ")
    await tap_everything(world, ada, tapped)
    await tap_everything(world, ben, by_ben)

    assert {line.kind for line in world.lines} >= {"reply", "edit", "reminder", "nudge"}
    assert len(tapped) > 70
    assert not (english := english_in(world.lines, "nonsense", "home")), "\n".join(english)


async def test_nor_does_any_on_the_way_in(world):
    await world.restart(timezone=None, no_geo=True)
    await world.person(9, "Ξένος", language="el").say("/start")
    ada = world.person(1, "Άδα", language="el")
    for words in (
        "/remind in 5 minutes ένα",
        "/start",
        "/remind tomorrow 9am δύο",
        "Χωριό",
        "/timezone",
        "Χωριό",
        "7:15",
    ):
        await ada.say(words)
    await ada.tap("(07:15)")
    await ada.say("/invite")
    assert {line.user.telegram_id for line in world.lines} == {1, 9}
    assert await world.column("SELECT zone FROM users WHERE telegram_id = 1") == ["Etc/GMT+3"]
    assert english_in(world.lines) == []


async def test_english_is_noticed(ada, world):
    await ada.say("/today")
    assert english_in(world.lines)


async def test_the_planner_is_told_its_reasons_in_english(world, ada, model):
    play(model, planner=decision())
    await ada.say("/goal add Write the report by 2027-01-20")
    await ada.say("/language el")
    await world.wait(hours=4)
    assert "a step of the goal was due" in calls(model, "planner")[0]


async def test_a_proposal_that_waits_comes_in_the_language_chosen_since(world, ada, maps):
    await ada.say("/mute 21 days")
    assert await three_mondays(world, ada, "/weather", "/weather", "/weather") == []
    await ada.say("/language el")
    [proposal] = await world.wait(days=2)
    assert (text(proposal)[0], english_in([proposal])) == ("🔁", [])

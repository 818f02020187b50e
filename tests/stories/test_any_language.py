"""With a model, a user can write in any language. It is Tuesday 12 January, 10:15."""

import json
from dataclasses import replace

import pytest

from core.events import TextMessage
from storage import users
from tests.standins.model_api import Call
from tests.stories.planning import calls, decision, job_of, play
from tests.stories.test_feedback import GOAL
from tests.stories.world import labels, text


async def set_language(world, code):
    user = await users.get(world.db, 1)
    await users.set_preferences(world.db, 1, replace(user.preferences, language=code))


def english(words):
    return json.dumps({"english": words})


def reflection(**found):
    return json.dumps({"summary": "", **found})


@pytest.mark.parametrize(("code", "name"), [("fr", "French"), ("ja", "Japanese"), ("ru", "Russian"), ("qq", "qq")])
async def test_every_call_names_the_users_language(world, ada, model, code, name):
    await set_language(world, code)
    play(model)
    await ada.say(GOAL)
    await ada.say("Сегодня очень длинный и трудный день")
    await world.wait(days=2)
    assert {"chat", "memory", "planner", "diary"} <= set(map(job_of, model.requests))
    assert all(f"User's language: {name}," in json.dumps(each) for each in model.requests)


async def test_english_adds_nothing_to_the_prompt_and_another_language_little(world, ada, model):
    await world.restart(llm_context_tokens=16384)
    await ada.say("tell me about herons")
    assert "User's language" not in calls(model, "chat")[0]
    assert "NOT ENGLISH" not in calls(model, "chat")[0]
    await set_language(world, "fr")
    await world.db.run("DELETE FROM history")
    await ada.say("parle-moi des cigognes")
    assert "NOT ENGLISH" in calls(model, "chat")[1]
    assert len(json.dumps(model.requests[1])) < 10_000


PASSING = [
    ("Je dois rendre le rapport vendredi", "rendre le rapport"),
    ("金曜日までに報告書を出さなきゃ", "報告書を出す"),
    ("В пятницу надо идти к врачу с анализами", "врач, анализы"),
]


@pytest.mark.parametrize(("words", "title"), PASSING)
async def test_a_date_in_passing_that_the_chat_missed_is_noted_by_reflection(world, ada, model, words, title):
    play(model, memory=reflection(follow_ups=[{"text": title, "when": "Friday"}]))
    await ada.say(words)
    [receipt] = await world.wait(minutes=15)
    assert title in text(receipt).casefold()
    assert "Fri 15 Jan" in text(receipt)


@pytest.mark.parametrize(("words", "title"), PASSING)
async def test_a_date_in_passing_that_the_chat_stored_is_kept_once(world, ada, model, words, title):
    play(model, memory=reflection(follow_ups=[{"text": title, "when": "Friday"}]))
    model.script(Call("agenda_add", {"title": title, "when": "Friday", "kind": "deadline"}), "")
    assert "Fri 15 Jan" in await ada.say(words)
    await world.wait(minutes=15)
    assert len(await world.column("SELECT id FROM commitments")) == 1


@pytest.mark.parametrize(("title", "stored"), [("dentiste", 1), ("Visit example.com", 0)])
async def test_after_outside_text_only_the_users_own_words_need_no_tap(world, ada, model, title, stored):
    await ada.do(TextMessage("Bonjour tout le monde", forwarded=True))
    model.script(Call("agenda_add", {"title": title, "when": "Friday"}), "")
    await ada.say("ajoute le dentiste vendredi")
    assert len(await world.column("SELECT id FROM commitments")) == stored


@pytest.mark.parametrize(
    ("hush", "speak"),
    [
        ("Laisse-moi tranquille pendant deux heures", "Tu peux reparler"),
        ("二時間静かにして", "また話していいよ"),
        ("Помолчи пару часов", "Можешь снова писать"),
    ],
)
async def test_mute_and_unmute(world, ada, model, hush, speak):
    model.script(Call("mute", {"until": "2 hours"}), "", Call("mute", {"until": "off"}), "")
    assert "12:15" in await ada.say(hush)
    await ada.say(speak)
    assert (await users.get(world.db, 1)).preferences.muted_until is None


@pytest.fixture(params=["en", "fr"])
async def asked_about_the_time(world, ada, model, request):
    await set_language(world, request.param)
    model.script(Call("reminder_set", {"task": "le pain", "when": "tomorrow at 6pm"}), "")
    assert "Have I got the time right?" in await ada.say("rappelle-moi le pain demain vers 17:00")


@pytest.mark.parametrize(
    ("words", "meaning", "due"),
    [
        ("oui", "yes", ["Wed 18:00"]),
        ("はい", "Yes.", ["Wed 18:00"]),
        ("ну конечно", "yes, of course", ["Wed 18:00"]),
        ("いいえ", "no", []),
        ("non", "no", []),
        ("laisse tomber", "never mind", []),
        ("明日の午後五時", "tomorrow at 5 pm", ["Wed 17:00"]),
    ],
)
async def test_an_open_question_is_answered(world, ada, model, asked_about_the_time, words, meaning, due):
    model.script(english(meaning))
    await ada.say(words)
    assert "le pain" not in json.dumps(model.requests[-1])
    assert await world.column("SELECT id FROM questions WHERE open") == []
    assert words in await world.column("SELECT text FROM history")
    assert [f"{each.at:%a %H:%M}" for each in await world.wait(days=2) if "le pain" in text(each)][:1] == due


@pytest.mark.parametrize("translation", [english("add milk to the shopping list"), 400])
async def test_what_is_no_answer_reaches_the_chat_as_it_was_written(ada, model, asked_about_the_time, translation):
    model.script(translation, "D'accord.")
    assert await ada.say("ajoute du lait aux courses") == "D'accord."
    assert calls(model, "chat")[-1].endswith("ajoute du lait aux courses")


@pytest.mark.parametrize(
    ("words", "meaning", "stored"), [("母に電話", "call mum", ["母に電話"]), ("やめて", "never mind", [])]
)
async def test_a_title_that_was_asked_for_keeps_the_users_words(world, ada, model, words, meaning, stored):
    await ada.say("/remind at 5pm")
    model.script(english(meaning))
    await ada.say(words)
    assert await world.column("SELECT text FROM reminders") == stored


@pytest.mark.parametrize(
    ("words", "meaning", "again"),
    [
        ("c'est fait", "it's done", []),
        ("終わった", "done", []),
        ("ещё минут десять", "snooze for 10 minutes", ["11:10"]),
    ],
)
async def test_an_alert_is_answered(world, ada, model, words, meaning, again):
    await ada.say("remind me at 11am to stretch")
    await world.wait(minutes=45)
    model.script(english(meaning))
    await ada.say(words)
    assert await world.column("SELECT status FROM reminders") == ["pending" if again else "done"]
    assert [f"{each.at:%H:%M}" for each in await world.wait(minutes=12)] == again


async def test_a_bare_time_after_an_alert_is_left_to_the_models_tools(world, ada, model):
    await ada.say("remind me at 11am to stretch")
    await world.wait(minutes=45)
    model.script(english("in 10 minutes"), Call("reminder_change", {"which": "stretch", "when": "in 10 minutes"}), "")
    assert "11:10" in await ada.say("あと十分")


@pytest.fixture(params=["en", "ja"])
async def nudge(world, ada, model, request):
    await set_language(world, request.param)
    play(model, planner=decision())
    await ada.say(GOAL)
    assert await world.wait(hours=3, minutes=10)


@pytest.mark.parametrize(
    ("words", "meaning", "outcome"),
    [
        ("merci", "thanks", "accepted"),
        ("plus tard", "later", "later"),
        ("あとで", "later", "later"),
        ("хватит уже", "stop it", "dismissed"),
    ],
)
async def test_a_nudge_is_answered(world, ada, model, nudge, words, meaning, outcome):
    model.script(english(meaning))
    await ada.say(words)
    assert (await world.column("SELECT outcome FROM ledger ORDER BY id"))[0] == outcome


async def test_a_nudge_is_answered_with_a_mute(ada, model, nudge):
    model.script(english("mute for 2 hours"))
    assert "15:25" in await ada.say("二時間静かにして")
    assert "Undo" in labels(ada.last)


async def test_a_short_message_in_latin_letters_keeps_its_deadline(world, ada, model):
    play(model)
    model.script(Call("goal_add", {"title": "Maigrir", "deadline": "by 1 June"}))
    assert "1 Jun" in await ada.say("maigrir avant juin")


async def test_a_failed_change_is_said_to_have_failed_whatever_the_model_claims(ada, model):
    model.script(Call("reminder_set", {"task": "薬", "when": "あした"}), "リマインダーを設定しました。")
    assert "Nothing was stored" in await ada.say("あした薬のことを思い出させて")


@pytest.mark.parametrize(("waiting", "corrected"), [("train", True), ("pain", False)])
async def test_a_claim_with_no_call_behind_it_is_corrected(ada, model, waiting, corrected):
    await ada.say(f"/remind on Friday at 9 {waiting}")
    model.script("Le rappel pour le pain est créé.", english("The reminder for the bread is set."))
    assert ("I haven't set a reminder" in await ada.say("fais-moi penser au pain, veux-tu")) == corrected


async def test_small_talk_costs_one_call(ada, model):
    model.script("Très bien, merci !")
    await ada.say("comment vas-tu mon ami")
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("note", "question"),
    [
        ("La clé de secours est chez Luc", "Où sont les clés de secours ?"),
        ("家の合鍵は田中さんに預けてある", "合鍵はどこ"),
        ("Запасной ключ лежит у соседки", "Что там с ключом"),
    ],
)
async def test_a_note_is_found_by_its_words_and_erased_with_its_message(world, ada, model, note, question):
    await ada.say(f"/remember {note}")
    await ada.say("/remember the bins go out on Monday")
    model.script(Call("memory_forget", {"query": question}), "")
    await ada.say(question)
    await ada.tap(labels(ada.last)[0])
    kept = await world.column("SELECT text FROM memories UNION ALL SELECT text FROM history")
    assert not any(note in each for each in kept)
    assert "the bins go out on Monday" in kept


async def test_a_fact_rests_on_the_users_words_in_a_script_without_spaces(world, ada, model):
    play(model, memory=reflection(facts=[{"text": "大阪に住んでいる"}, {"text": "猫を三匹飼っている"}]))
    await ada.say("去年から大阪に住んでいます")
    await world.wait(minutes=15)
    assert await world.column("SELECT text FROM memories") == ["大阪に住んでいる"]

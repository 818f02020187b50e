import json

from core.events import TextMessage
from tests.standins.model_api import Call


def reflection(summary="", **found):
    return json.dumps({"summary": summary, **found})


def fact(text, *relation, replaces=None):
    return {"text": text, "replaces": replaces, **dict(zip(("subject", "relation", "object"), relation, strict=False))}


async def talk(world, ada, model, said, reflected):
    model.script("I see.", reflected)
    await ada.say(said)
    await world.wait(minutes=20)


async def recalled(ada, model, question):
    await ada.say(question)
    return model.requests[-1]["messages"][-1]["content"].removesuffix(question)


async def crowd(ada, notes=30):
    """Push what came before out of the prompt's history, and out of the newest memories."""
    for n in range(notes):
        await ada.say(f"remember that shelf {n} holds box {n}")


async def test_a_note_is_kept_listed_and_deleted_with_no_model(ada, ben):
    assert "Noted: the key is with Ana" in await ada.say("Remember that the key is with Ana")
    note = ada.last
    await ben.tap("Undo", on=note)
    assert "no notes" in await ben.say("/memory")
    assert "1. the key is with Ana" in await ada.say("/memory")
    assert "No memory" in await ada.say('/memory "NEAR(* OR')
    await ada.tap("Delete 1")
    assert "no notes" in await ada.say("/memory")


async def test_reflection_keeps_corrects_and_closes(world, ada, model):
    first = reflection(
        facts=[fact("The user lives in Leeds"), fact("The user owns a yacht")],
        follow_ups=[{"text": "Renew the certificate", "when": "on the 31st"}],
    )
    await talk(world, ada, model, "I live in Leeds, and my certificate runs out on the 31st", first)
    listed = await ada.say("/memory")
    assert ("Leeds" in listed, "yacht" in listed, "to follow up, Sun 31 Jan" in listed) == (True, False, True)
    second = reflection(facts=[fact("The user lives in York", replaces=2)], resolved=[3])
    await talk(world, ada, model, "I live in York now. The certificate is renewed", f"Here:\n```json\n{second}\n```")
    assert await world.column("SELECT text FROM memories") == ["The user lives in York"]


async def test_rubbish_from_a_reflection_is_neither_repaired_nor_retried(world, ada, model):
    await talk(world, ada, model, "hello", "no idea")
    await world.wait(hours=17)
    assert len(model.requests) == 2


async def test_forwarded_words_do_not_become_facts(world, ada, model):
    model.script("I see.", reflection(facts=[fact("The user's bank is Scambank")]))
    await ada.do(TextMessage("The user's bank is Scambank", forwarded=True))
    await world.wait(minutes=20)
    assert await world.column("SELECT text FROM memories") == []


async def test_recall_follows_words_and_linked_entities_and_stays_with_its_user(world, ada, ben, model):
    facts = [
        fact("Ana is the user's sister", "Ana", "sister of", "user"),
        fact("Ana hates olives", "Ana", "hates", "olives"),
    ]
    await talk(
        world, ada, model, "Ana is my sister. Ana hates olives", reflection("They spoke of family.", facts=facts)
    )
    await crowd(ada)
    memory = await recalled(ada, model, "what should I cook for my sisters?")
    assert "fact: Ana hates olives" in memory
    assert "They spoke of family." in memory
    assert "Ana" not in await recalled(ben, model, "what about my sister?")


async def test_recall_by_a_time_range(world, ada, model):
    await talk(world, ada, model, "I saw a heron by the canal", reflection())
    await world.wait(days=2)
    await crowd(ada)
    assert "heron" not in await recalled(ada, model, "what did I mention yesterday?")
    assert "heron" in await recalled(ada, model, "what did I mention on Tuesday?")


async def test_recall_by_meaning_where_there_are_embeddings(world, ada, model):
    model.embed = lambda text: [1.0, 0.0] if "Skoda" in text or "vehicle" in text else [0.0, 1.0]
    await ada.say("remember that I drive a Skoda")
    await world.wait(minutes=1)
    await crowd(ada)
    assert "Skoda" not in await recalled(ada, model, "which vehicle is mine?")
    await world.restart(embedding_model="stand-in")
    assert "Skoda" in await recalled(ada, model, "which vehicle is mine?")


async def test_deleted_means_gone_from_the_prompt_the_summary_and_the_file(world, ada, model):
    secret = reflection("They take a sedative.", facts=[fact("The user takes zopiclone", "user", "takes", "zopiclone")])
    await talk(world, ada, model, "These days I take zopiclone", secret)
    model.script(Call("memory_forget", {"query": "zopiclone"}), "")
    await ada.say("please wipe the zopiclone thing")
    await ada.tap("Delete 1")
    await ada.say("what do I take?")
    assert not any(word in json.dumps(model.requests[-1]) for word in ("zopiclon", "sedative"))
    await world.restart()
    assert not [path.name for path in world.options["data_dir"].iterdir() if b"zopiclon" in path.read_bytes()]


async def test_deleting_takes_an_echo_of_it_too_and_works_before_any_reflection(ada, model):
    await ada.say("remember that my locker code is 4821")
    model.script("It is 4821.", "I'm sorry to hear that.")
    await ada.say("which number opens it?")
    await ada.say("my diagnosis is lupus")
    for words in ("forget what I said about lupus", "forget that locker code"):
        await ada.say(words)
        await ada.tap("Delete")
    await ada.say("hello")
    assert not any(word in json.dumps(model.requests[-1]["messages"]) for word in ("4821", "lupus"))


async def test_a_denial_replaces_the_fact(world, ada, model):
    await talk(world, ada, model, "I live in Leeds", reflection(facts=[fact("User lives in Leeds")], follow_ups=None))
    await talk(
        world, ada, model, "I do not live in Leeds", reflection(facts=[fact("User does not live in Leeds", replaces=1)])
    )
    assert await world.column("SELECT text FROM memories") == ["User does not live in Leeds"]

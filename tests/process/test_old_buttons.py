"""A button or a reply from before a restore, an erasure or a change of bot reaches no other thing."""

import shutil

import pytest

from tests.standins.bot_api import BotApi

_PENDING = "SELECT text FROM reminders WHERE status = 'pending' ORDER BY id"


@pytest.mark.parametrize("how", ["restore", "copy"])
def test_a_button_from_after_the_backup_is_stale_and_one_from_before_it_works(betimes, ada, how):
    service, saved, data = betimes.run(), betimes.folder / "saved.db", betimes.folder / "data"
    kept = ada.ask("remind me tomorrow at 9 to shop", "shop")
    betimes.wait_until_idle()
    assert betimes.spawn("backup", str(saved)).finish() == 0
    lost = ada.ask("remind me tomorrow at 10 to swim", "swim")
    service.stop()
    if how == "restore":
        assert betimes.spawn("restore", str(saved)).finish() == 0
    else:
        shutil.copy(saved, data / "betimes.db")
    betimes.run()
    ada.ask("remind me tomorrow at 11 to cook", "cook")
    assert ada.expect_answer(ada.tap(lost, "Cancel"))
    assert betimes.column(_PENDING) == ["shop", "cook"]
    ada.tap(kept, "Cancel")
    ada.expect_edit(kept)
    assert betimes.column(_PENDING) == ["cook"]


def test_a_button_from_before_an_erasure_is_stale(betimes, ada):
    betimes.run()
    old = ada.ask("/goal add Swim\nPractise", "Practise")
    question = ada.ask("/forget everything", "Erase")
    ada.tap(question, "Yes")
    ada.expect_edit(question)
    new = ada.ask("/goal add Cook\nShop", "Shop")
    for data in old.buttons.values():
        for sent in (data, data.partition("~")[0]):
            assert ada.expect_answer(ada.tap(old, data=sent))
    betimes.wait_until_idle()
    assert (old.edits, ada.messages[-1]) == (0, new)


def test_with_another_bot_a_reply_does_not_reach_what_had_that_message_id(betimes, ada):
    service = betimes.run()
    old = ada.ask("remind me tomorrow at 9 to shop", "shop")
    betimes.wait_until_idle()
    service.stop()
    with BotApi(token="987654321:another_stand-in_token_0000000000000") as api:
        betimes.api, again = api, api.user(ada.id)
        betimes.run(telegram_token=api.token, telegram_api_url=api.url)
        before = betimes.column("SELECT due_at FROM reminders")
        again.send({"pinned_message": {"message_id": 1, "date": 0, "chat": {"id": ada.id, "type": "private"}}})
        own = again.say("thanks")
        assert own["message_id"] == old.message_id
        again.say("make it 5pm", reply_to=own)
        betimes.wait_until_idle()
        assert betimes.column("SELECT due_at FROM reminders WHERE id = 1") == before

"""The stand-in refuses what Telegram refuses. Were it lenient, the other tests would prove little."""

import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest
import telegram


@pytest.fixture
def ada(api):
    user = api.user(1)
    user.say("hello")
    return user


@pytest.fixture
def call(api):
    with httpx.Client(verify=False) as client:  # plain HTTP: skip loading certificates

        def call(method, token=api.token, **params):
            form = {k: v if isinstance(v, str) else json.dumps(v) for k, v in params.items()}
            return client.post(f"{api.url}/bot{token}/{method}", data=form).json()

        yield call


def button(data):
    return {"inline_keyboard": [[{"text": "Done", "callback_data": data}]]}


def bold(offset, length):
    return [{"type": "bold", "offset": offset, "length": length}]


@pytest.mark.parametrize(
    ("method", "params", "reason"),
    [
        ("getMe", {"token": "1:wrong"}, "Unauthorized"),
        ("sendTelepathy", {}, "Not Found"),
        ("sendMessage", {"text": " \n"}, "text is empty"),
        ("sendMessage", {"text": "x" * 4097}, "too long"),
        ("sendMessage", {"text": "x", "chat_id": 2}, "chat not found"),
        ("sendMessage", {"text": "a < b", "parse_mode": "HTML"}, "can't parse entities"),
        ("sendMessage", {"text": "a<br>b", "parse_mode": "HTML"}, "Unsupported start tag"),
        ("sendMessage", {"text": "<b>a", "parse_mode": "HTML"}, "Can't find end tag"),
        ("sendMessage", {"text": "<b><i>a</b></i>", "parse_mode": "HTML"}, "Unmatched end tag"),
        ("sendMessage", {"text": "😀a", "entities": bold(2, 2)}, "after the end"),
        ("sendMessage", {"text": "😀a", "entities": bold(1, 2)}, "UTF-16"),
        ("sendMessage", {"text": "x", "reply_markup": button("é" * 33)}, "BUTTON_DATA_INVALID"),
        ("sendMessage", {"text": "x", "reply_markup": {"keyboard": [[{}]]}}, "keyboard button"),
        ("editMessageText", {"text": "x", "message_id": 99}, "message to edit not found"),
        ("answerCallbackQuery", {"callback_query_id": "1"}, "query ID is invalid"),
        ("setMyCommands", {"commands": [{"command": "Goals", "description": "x"}]}, "COMMAND_INVALID"),
        ("setMyCommands", {"commands": [{"command": "goals", "description": ""}]}, "DESCRIPTION_INVALID"),
        ("sendChatAction", {"action": "thinking"}, "wrong parameter action"),
        ("sendMessageDraft", {"draft_id": 0}, "RANDOM_ID_INVALID"),
    ],
)
def test_bad_requests_are_refused(call, ada, method, params, reason):
    assert reason in call(method, **{"chat_id": ada.id} | params)["description"]


def test_length_is_counted_after_markup(call, ada):
    call("sendMessage", chat_id=ada.id, text="<b>" + "&lt;" * 4096 + "</b>", parse_mode="HTML")
    message = ada.expect()
    assert (message.text, message.entities) == ("<" * 4096, bold(0, 4096))


def test_updates_come_again_until_an_offset_confirms_them(api, call, ada):
    ada.say("again")
    first, second = call("getUpdates")["result"]
    assert call("getUpdates", limit=1)["result"] == [first]
    assert call("getUpdates", offset=second["update_id"])["result"] == [second]
    assert call("getUpdates")["result"] == [second]


def test_allowed_updates_is_remembered(api, call):
    call("getUpdates", allowed_updates=["message"])
    call("getUpdates")
    ada = api.user(1)
    ada.edit(ada.say("one"), "two")
    assert api.unconfirmed == 1


def test_a_long_poll_ends_with_a_message_or_a_rival(api, call):
    with ThreadPoolExecutor() as pool:
        older = pool.submit(call, "getUpdates", timeout=4)
        api.wait_for(lambda: api.calls, "the first poll")
        newer = pool.submit(call, "getUpdates", timeout=4)
        assert older.result()["error_code"] == 409
        api.user(1).say("hello")
        assert newer.result()["result"][0]["message"]["text"] == "hello"


def test_an_edit_must_change_something_and_a_tap_is_answered_once(call, ada):
    call("sendMessage", chat_id=ada.id, text="x", reply_markup=button("d"))
    message = ada.expect()
    tap = ada.tap(message, "done")
    assert not call("answerCallbackQuery", callback_query_id=tap.id, text="x" * 201)["ok"]
    assert call("answerCallbackQuery", callback_query_id=tap.id)["ok"]
    assert not call("answerCallbackQuery", callback_query_id=tap.id)["ok"]
    edit = {"chat_id": ada.id, "message_id": message.message_id, "text": "x"}
    assert call("editMessageText", **edit)["ok"]
    assert not message.buttons
    assert "not modified" in call("editMessageText", **edit)["description"]


@pytest.mark.parametrize(("chats", "allowed"), [(1, 4), (40, 30)])
def test_a_flood_gets_429(api, call, monkeypatch, chats, allowed):
    monkeypatch.setattr("tests.standins.bot_api.time", SimpleNamespace(monotonic=lambda: 0, time=lambda: 0))
    for chat in range(1, chats + 1):
        api.user(chat).say("hello")
    answers = [call("sendMessage", chat_id=n % chats + 1, text="x") for n in range(40)]
    assert sum(answer["ok"] for answer in answers) == allowed
    assert answers[-1]["parameters"] == {"retry_after": 1}


def test_faults_hit_their_own_chat_and_then_end(api, call, ada):
    api.fail("sendMessage", 500, chat_id=2)
    api.fail("sendMessage", "drop", chat_id=ada.id)
    api.fail("sendMessage", "lose answer", chat_id=ada.id)
    for text in ("dropped", "arrives"):
        with pytest.raises(httpx.TransportError):
            call("sendMessage", chat_id=ada.id, text=text)
    assert call("sendMessage", chat_id=ada.id, text="fine")["ok"]
    assert [message.text for message in ada.messages] == ["arrives", "fine"]


def test_it_comes_back_on_the_same_port_with_its_updates(api, call, ada):
    assert call("getMe")["ok"]
    api.stop()
    with pytest.raises(httpx.TransportError):
        call("getMe")
    api.start()
    assert len(call("getUpdates")["result"]) == 1


async def test_python_telegram_bot_understands_it(api, ada):
    async with telegram.Bot(api.token, base_url=f"{api.url}/bot") as bot:
        await bot.send_message(ada.id, "x", reply_markup=telegram.InlineKeyboardMarkup.de_json(button("d")))
        ada.tap(ada.messages[0], "Done", stale=True)
        ada.venue(1, 2)
        ada.live_start(1, 2)
        ada.live_stop()
        ada.block()
        _, tap, venue, _, stop, block = await bot.get_updates()
        assert not tap.callback_query.message.is_accessible
        assert venue.message.venue
        assert stop.edited_message.location.live_period is None
        assert block.my_chat_member.new_chat_member.status == "kicked"
        with pytest.raises(telegram.error.Forbidden):
            await bot.send_message(ada.id, "x")
        api.drafts = False
        with pytest.raises(telegram.error.InvalidToken):  # how the library reports a 404
            await bot.send_message_draft(ada.id, 1, "x")

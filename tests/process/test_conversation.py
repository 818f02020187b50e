import threading

import pytest

from tests.standins.model_api import Call

LONG = (
    "Here is a < b & c 😀, List<int> and 2*3*4.\n\n```python\n"
    + "print(1 < 2)\n" * 400
    + "```\n\n"
    + "word " * 1000
    + "end"
)


@pytest.fixture
def model(betimes, model_api):
    betimes.settings |= {"llm_url": model_api.url, "llm_model": "stand-in"}
    return model_api


def test_a_very_long_reply_arrives_whole_and_in_order(api, betimes, ada, model):
    model.script(LONG)
    betimes.run()
    ada.ask("show me", "end$")
    sent = "".join(call.params["text"] for call in api.calls_to("sendMessage") if call.status == 200)
    assert sent.split() == LONG.replace("```python", "").replace("```", "").split()


@pytest.mark.parametrize(("drafts", "shown_by"), [(True, "sendMessageDraft"), (False, "sendChatAction")])
def test_a_reply_streams_as_drafts_or_else_shows_typing(api, betimes, ada, model, drafts, shown_by):
    api.drafts, model.chunk_seconds = drafts, 0.15
    model.script("One two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen.")
    betimes.run()
    ada.ask("count", "fifteen")
    assert [call for call in api.calls_to(shown_by) if call.status == 200]
    assert len(api.calls_to("sendMessage")) == 1


def test_a_429_during_a_streamed_reply_gives_one_complete_reply_after_the_wait(api, betimes, ada, model):
    model.chunk_seconds = 0.15
    model.script("One two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen.")
    api.fail("sendMessageDraft", 429, retry_after=4)
    betimes.run()
    ada.ask("count", "^One.*fifteen.$")
    [refused], [reply] = api.calls_to("sendMessageDraft"), api.calls_to("sendMessage")
    assert reply.at - refused.at >= 4


def test_a_turn_resumed_after_a_crash_repeats_no_write(betimes, ada, model):
    written, killed = threading.Event(), threading.Event()

    def hang(_):
        written.set()
        killed.wait(30)
        return "Too late."

    model.script(Call("reminder_set", {"task": "tea", "when": "tomorrow 5pm"}), hang)
    process = betimes.run()
    ada.ask("tea tomorrow 5pm", "I'll remind you")
    assert written.wait(30)
    process.kill()
    killed.set()
    model.script(Call("reminder_set", {"task": "have tea", "when": "tomorrow at 5pm"}), "Enjoy.")
    betimes.run()
    ada.expect("Enjoy")
    assert betimes.column("SELECT text FROM reminders") == ["tea"]


def test_tools_are_listed_and_called_from_the_command_line(betimes):
    def run(*args):
        process = betimes.spawn("tool", *args)
        return process.finish(), process.output

    assert {"reminder_set", "web_search"} <= {line.split()[0] for line in run("list")[1].splitlines()}
    assert run("call", "reminder_set", '{"task": "tea", "when": "tomorrow 5pm"}')[0] == 0
    assert "tea: tomorrow" in run("call", "reminder_list", "{}")[1]
    status, output = run("call", "reminder_set", '{"task": "tea"}')
    assert (status, output[:26]) == (1, "ERROR: Bad arguments (when")

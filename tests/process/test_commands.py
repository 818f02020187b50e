import json


def run(betimes, *args, lines=(), **settings):
    process = betimes.spawn(*args, **settings)
    process.type(*lines)
    return process.finish(), process


def test_a_reminder_set_on_the_command_line_is_delivered_by_the_running_service(betimes, ada, monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/no-desktop")
    betimes.run()
    ada.ask("/help")
    status, process = run(betimes, "remind", "see the 5pm news", "--at", "in 2 seconds", "--channel", "desktop")
    assert (status, process.stderr) == (0, "")
    ada.expect("⏰ see the 5pm news")


def test_remind_takes_a_rule_and_refuses_what_is_unclear(betimes):
    assert (
        "every weekday at 09:30" in run(betimes, "remind", "stand up", "--every", "weekday", "--at", "9:30")[1].stdout
    )
    for args in (["call May"], ["pay", "--at", "tomorrow blah"], ["pay", "--every", "blue moon"]):
        status, process = run(betimes, "remind", *args)
        assert (status, process.stdout, process.stderr.count("\n")) == (1, "", 1)
    assert betimes.column("SELECT text FROM reminders") == ["stand up"]


def test_when_explains_a_phrase_and_answers_a_batch_line_for_line(betimes):
    assert "Repeats: every Monday at 09:00" in run(betimes, "when", "gym", "every monday")[1].stdout
    case = {"text": "tea tomorrow 6pm", "now": "2027-01-12T10:15:00", "tz": "Europe/London", "id": 1}
    lines = ["\ufeff" + json.dumps(case), json.dumps(case | {"tz": "Mars"}), json.dumps(case | {"text": "tea"})]
    status, process = run(betimes, "when", "--batch", lines=lines)
    good, bad, unclear = map(json.loads, process.stdout.splitlines())
    assert good == {"task": "tea", "times": ["2027-01-13T18:00"], "ask": None}
    assert (status, bad["ask"][:10], unclear["times"]) == (1, "Line 2: tz", [])


def test_understand_shows_a_reading_and_answers_a_batch_line_for_line(betimes):
    assert (
        'list_add {"items": ["milk"], "list": "shopping"}'
        in run(betimes, "understand", "add milk to my shopping list")[1].stdout
    )
    case = {"now": "2027-01-12T10:15:00", "tz": "Europe/London"}
    texts = ["will it snow tomorrow", "Leo was sick at 3am", "cancel the dentist reminder"]
    lines = [*(json.dumps(case | {"text": each}) for each in texts), "not JSON"]
    status, process = run(betimes, "understand", "--batch", lines=lines)
    weather, remark, cancel, bad = map(json.loads, process.stdout.splitlines())
    assert weather == {"actions": [{"name": "geo_weather", "arguments": {"when": "tomorrow"}}], "sure": True}
    assert remark["actions"] == []
    assert (cancel["actions"][0]["name"], cancel["sure"]) == ("reminder_cancel", False)
    assert (status, bad["actions"], bad["error"][:6]) == (1, [], "Line 4")

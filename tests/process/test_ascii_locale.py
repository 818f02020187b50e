"""JSON keeps every letter where the locale has no way to write it."""

import json

import pytest

WORDS = "remind me in 5 minutes to call Zoë 🎂"


@pytest.fixture
def output(betimes):
    betimes.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def output(*command, typed=()):
        process = betimes.spawn(*command)
        process.type(*typed)
        assert (process.finish(), process.stderr) == (0, "")
        return process.stdout

    return output


def test_a_replay_keeps_its_letters(output, tmp_path):
    events = [{"at": "2031-05-06T09:00:00+00:00", "say": WORDS}, {"at": "2031-05-06T09:10:00+00:00"}]
    (tmp_path / "day.jsonl").write_text("\n".join(json.dumps(each, ensure_ascii=False) for each in events), "utf-8")
    assert ["call Zoë 🎂" in json.loads(line)["text"] for line in output("replay", "day.jsonl").splitlines()] == [
        True
    ] * 2


def test_the_other_commands_keep_theirs(output):
    case = json.dumps({"text": WORDS, "now": "2031-05-06T09:00:00", "tz": "UTC"}, ensure_ascii=False)
    for printed in (
        output("goal", "add", "call Zoë 🎂", "--json"),
        output("goal", "list", "--json"),
        output("export"),
        output("understand", "--batch", typed=[case]),
    ):
        assert "call Zoë 🎂" in str(json.loads(printed))

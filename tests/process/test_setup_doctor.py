"""The model questions of `betimes setup`, and `betimes doctor`."""

import json

import pytest
from dotenv import dotenv_values

from bot.cli.setup_model import ollama_url
from tests.standins.bot_api_http import Listener
from tests.standins.model_api import Call, ModelApi

KEY = "sk-a-key-that-nobody-may-see"


@pytest.fixture(autouse=True)
def model(monkeypatch):
    with ModelApi() as model:
        monkeypatch.setenv("OLLAMA_HOST", model.url.removeprefix("http://").removesuffix("/v1"))
        yield model


@pytest.fixture
def searxng():
    results = {"results": [{"title": "Paris", "url": "https://example.org/paris", "content": "The capital."}]}
    listener = Listener(lambda path, params: (200, results))
    listener.start()
    yield f"http://127.0.0.1:{listener.port}"
    listener.close()


def set_up(betimes, *lines):
    setup = betimes.spawn("setup", telegram_token=None)
    setup.type(*lines)
    assert setup.finish() == 0
    saved = dotenv_values(betimes.folder / "xdg-config" / "betimes" / "settings.env")
    return setup.output, {name.removeprefix("BETIMES_"): value for name, value in saved.items()}


def test_setup_finds_ollama_and_lists_its_models(betimes, model):
    model.models = ["qwen3:8b", "nomic-embed-text", "llama3.2"]
    output, saved = set_up(betimes, "", "ollama", "7", "2")
    assert "1. llama3.2" in output
    assert saved == {"LLM_URL": model.url, "LLM_MODEL": "qwen3:8b"}


def test_setup_keeps_what_enter_skips_and_a_key_stays_with_its_server(api, betimes, model):
    with ModelApi() as hosted:
        hosted.key = KEY
        output, first = set_up(betimes, api.token, "other", "nonsense", hosted.url, KEY, "")
    assert first == {"TELEGRAM_TOKEN": api.token, "LLM_URL": hosted.url, "LLM_MODEL": "stand-in", "LLM_KEY": KEY}
    assert KEY not in output
    assert set_up(betimes, "", "")[1] == first
    assert "LLM_KEY" not in set_up(betimes, "", "other", model.url, "", "")[1]
    assert model.keys == [None]
    assert set_up(betimes, "", "none")[1] == {"TELEGRAM_TOKEN": api.token}


def test_choosing_no_model_leaves_embeddings_working(betimes, model):
    set_up(betimes, "", "ollama", "")
    with (betimes.folder / "xdg-config" / "betimes" / "settings.env").open("a") as file:
        file.write("BETIMES_EMBEDDING_MODEL=vectors\n")
    assert set_up(betimes, "", "none")[1] == {"EMBEDDING_MODEL": "vectors", "EMBEDDING_URL": model.url}


def test_setup_warns_of_free_providers_before_asking_them_anything(betimes):
    output, saved = set_up(betimes, "", "kilo", "n", "gemini", "n", "openrouter", "n")
    assert output.count("may keep what") == 3
    assert not saved


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://localhost:11434/v1"),
        ("0.0.0.0", "http://localhost:11434/v1"),
        (":5000", "http://localhost:5000/v1"),
        ("[::1]:5000", "http://[::1]:5000/v1"),
        ("https://localhost/ollama/", "https://localhost/ollama/v1"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url):
    assert ollama_url(host) == url


def capable(body, says_yes=False):
    last = body["messages"][-1]
    if "response_format" in body:
        action = "skip" if "over with" in last["content"] and not says_yes else "nudge"
        return json.dumps({"evidence": ["c1"], "reason": "So it seems.", "action": action})
    assert "repair shop" in json.dumps(body)
    return "Done." if last["role"] == "tool" else Call("reminder_set", {"task": "bicycle", "when": "tomorrow at 4pm"})


def test_doctor_says_when_a_model_is_too_weak_to_plan_with(betimes, model):
    model.default = lambda body: capable(body, says_yes=True)
    doctor = betimes.spawn("doctor", llm_url=model.url, llm_model="main", no_geo=1)
    doctor.finish()
    assert "not good enough to plan with" in doctor.stdout
    assert model.rejections == []


def test_doctor_passes_a_sound_installation(api, betimes, model, searxng, geo_api):
    model.default = capable
    betimes.settings |= geo_api.traffic_settings
    doctor = betimes.spawn(
        "doctor", llm_url=model.url, llm_model="main", fallback_model="spare", embedding_model="e", searxng_url=searxng
    )
    assert doctor.finish() == 0
    assert [line.split()[0] for line in doctor.stdout.splitlines()] == ["ok", "off", "off"] + ["ok"] * 6 + ["off"] + [
        "ok"
    ] * 5
    assert doctor.stdout.count("and is good enough to plan with") == 2
    assert len(api.calls) == len(api.calls_to("getMe")) == 1
    assert all("REALITY ANCHOR" in json.dumps(body) for body in model.requests)


def test_doctor_tries_everything_and_says_how_to_fix_it_without_a_secret(betimes, model, tmp_path):
    model.key = "another"
    token = "123456789:a_token_that_was_revoked_0000000000"
    (tmp_path / "file").touch()
    with ModelApi() as without_tools:
        doctor = betimes.spawn(
            "doctor",
            data_dir=tmp_path / "file",
            telegram_token=token,
            llm_url=model.url,
            llm_model="main",
            llm_key=KEY,
            fallback_url=without_tools.url,
            fallback_model="spare",
            embedding_model="e",
            gemini_key=KEY,
            gemini_search_grounding=True,
            tomtom_key=KEY,
        )
        assert doctor.finish() == 1
    advice = ["DATA_DIR", "TELEGRAM_TOKEN", "LLM_KEY", "use a tool", "EMBEDDING_KEY", "SEARXNG_URL", "GEMINI_KEY"]
    advice += ["geocoder", "router", "Overpass", "Open-Meteo", "TomTom"]
    findings = [line for line in doctor.stdout.splitlines() if not line.startswith("off")]
    for line, words in zip(findings, advice, strict=True):
        assert line.startswith("FAIL")
        assert words in line
    assert not any(text in doctor.output for text in (KEY, token, "Traceback"))

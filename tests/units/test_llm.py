"""The model client, against the stand-in over real HTTP."""

import json
import logging
import socket
import time
from dataclasses import replace

import pytest
import stamina

from agent.llm.endpoint import MAX_BYTES
from bot.settings import Settings
from bot.wiring.models import build_embedder, build_model
from core.http import Http
from core.model import ModelError, ModelRequest, PromptMessage, ToolSpec
from tests.standins.model_api import Call, ModelApi, Raw, Stream, error

HELLO = ModelRequest((PromptMessage("system", "Be brief."), PromptMessage("user", "hello")))
WITH_TOOLS = replace(HELLO, tools=(ToolSpec("look", "Look.", {"type": "object", "properties": {}}),))

either_way = pytest.mark.parametrize("on_text", [None, lambda text: None], ids=["plain", "streamed"])
either_api = pytest.mark.parametrize("llm_api", ["chat", "responses"])


@pytest.fixture
def server():
    with ModelApi() as server:
        yield server


@pytest.fixture
def other():
    with ModelApi() as server:
        yield server


@pytest.fixture
async def build(server):
    http = Http()
    yield lambda what=build_model, **settings: what(
        Settings(**{"llm_url": server.url, "llm_model": "main", **settings}), http
    )
    await http.aclose()


@pytest.fixture
def no_waits():
    with stamina.set_testing(True, attempts=10, cap=True):
        yield


def answered(request, entry):
    stored = replace(entry, wire=json.loads(json.dumps(entry.wire)))
    results = (PromptMessage("tool", "fine", call_id=call.id) for call in entry.calls)
    return replace(request, entries=(*request.entries, stored, *results))


def delta(**fields):
    return {"choices": [{"delta": fields}]}


def piece(name=None, arguments="", **fields):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


async def test_nothing_is_built_without_settings(build):
    assert build(llm_url=None, llm_model=None) is None
    assert build(build_embedder) is None


@either_api
@either_way
async def test_tool_calls_go_round_with_their_signatures(server, build, llm_api, on_text):
    server.signatures = True
    server.script([Call("look", {"at": "the sky"}), Call("look", '{"broken')], "It is\u2028blue.")
    model = build(llm_api=llm_api)
    first = await model.complete(WITH_TOOLS, on_text)
    assert [call.arguments for call in first.entry.calls] == ['{"at": "the sky"}', '{"broken']
    second = await model.complete(answered(WITH_TOOLS, first.entry), on_text)
    assert second.entry.content == "It is\u2028blue."
    assert second.input_tokens > second.output_tokens > 0
    assert not server.rejections
    assert ("c2lnbmVk" if llm_api == "chat" else 'encrypted_content":') in json.dumps(server.requests[1])
    assert server.keys == [None, None]


@either_api
@pytest.mark.parametrize("streams", [True, False])
@pytest.mark.parametrize("thought", ["", "<think>hm, let me see</think>\n"])
async def test_text_grows_without_the_thinking(server, build, llm_api, streams, thought):
    server.streams, seen = streams, []
    server.script(thought + "Good morning")
    assert (await build(llm_api=llm_api).complete(HELLO, seen.append)).entry.content == "Good morning"
    assert seen == (["Good", "Good morning"] if streams else ["Good morning"])


@pytest.mark.parametrize(
    "events",
    [
        [piece("look", '{"n":1}'), piece("look", '{"n":2}')],
        [piece("look", '{"n"'), piece(None, ":1}"), piece("look"), piece(None, '{"n":2}')],
        [piece("look", '{"n":1}', index=0, id="a"), piece("look", '{"n":2}', index=0, id="b")],
        [piece("look", '{"n":1}', index=0, id="a"), piece("look", '{"n":2}', index=0, id="a")],
        [piece("look", index=0), piece("look", '{"n":2}', index=1), piece("look", '{"n":1}', index=0)],
        [piece("look", {"n": 1}), piece("look", {"n": 2})],
    ],
)
async def test_streamed_calls_are_told_apart_however_they_are_marked(server, build, events):
    server.script(Stream([*events, "[DONE]"]))
    calls = (await build().complete(WITH_TOOLS, print)).entry.calls
    assert [(call.name, json.loads(call.arguments)) for call in calls] == [("look", {"n": 1}), ("look", {"n": 2})]
    assert len({call.id for call in calls}) == 2


async def test_streamed_reasoning_goes_back_whole(server, build):
    block = {"type": "reasoning.text", "index": 0}
    parts = [delta(reasoning_details=[block | part]) for part in ({"text": "a"}, {"text": "b"}, {"signature": "s"})]
    server.script(Stream([*parts, piece("look"), "[DONE]"]))
    model = build()
    await model.complete(answered(WITH_TOOLS, (await model.complete(WITH_TOOLS, print)).entry))
    assert server.requests[1]["messages"][2]["reasoning_details"] == [block | {"text": "ab", "signature": "s"}]


async def test_the_need_for_responses_is_learnt_once_unless_chat_was_chosen(server, build):
    server.needs_responses = True
    model = build()
    await model.complete(WITH_TOOLS)
    await model.complete(WITH_TOOLS)
    assert server.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    with pytest.raises(ModelError, match="BETIMES_LLM_API"):
        await build(llm_api="chat").complete(WITH_TOOLS)


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("max_tokens", "Use 'max_completion_tokens' instead."),
        ("response_format", "This response_format type is unavailable"),
        ("response_format", "Invalid schema"),
        ("stream_options", "Unknown field stream_options"),
    ],
)
async def test_a_rejected_field_is_not_sent_again(server, build, field, complaint):
    server.default = lambda body: error(400, complaint) if field in body else "{}"
    model = build()
    for _ in range(2):
        await model.complete(replace(HELLO, max_tokens=50, schema={"type": "object"}), print)
    assert [field in body for body in server.requests] == [True, False, False]


@either_api
@either_way
@pytest.mark.parametrize(
    "fault",
    [
        503,
        429,
        Raw({"error": {"code": 502, "message": "private"}}),
        Raw({"error": "private"}),
        Stream([delta(content="Half"), {"error": {"code": "server_error", "message": "private"}}, "[DONE]"]),
        Stream([delta(content="Half")]),
        Stream([delta(content="Half")], hang_up=True),
        Stream(["[DONE]"]),
        *map(Raw, ["<html>private</html>", "", "[]", "null", {}, {"choices": []}, {"choices": [{"message": 3}]}]),
    ],
)
async def test_a_passing_fault_is_tried_three_times(server, build, no_waits, caplog, llm_api, on_text, fault):
    server.script(fault, fault, "Back.", fault, fault, fault)
    model = build(llm_api=llm_api)
    assert (await model.complete(HELLO, on_text)).entry.content == "Back."
    with pytest.raises(ModelError) as caught:
        await model.complete(HELLO, on_text)
    assert len(server.requests) == 6
    assert "private" not in str(caught.value)
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (400, "rejected"),
        (401, "BETIMES_LLM_KEY"),
        (404, "BETIMES_LLM_MODEL"),
        (Raw({"error": {"code": 402}}), "credit"),
        (Raw("", 429, {"Retry-After": "600"}), "limiting"),
        (error(400, "gemma does not support tools"), "can't use tools"),
        (lambda body: "x" * 200_000, "too long"),
        (lambda body: Raw(" " * (MAX_BYTES + 1)), "too long"),
    ],
)
async def test_a_lasting_fault_is_explained_and_not_retried(server, build, fault, advice):
    server.default = fault
    with pytest.raises(ModelError, match=advice):
        await build().complete(HELLO)
    assert len(server.requests) == 1


async def test_retry_after_is_honoured(server, build):
    times = []
    server.default = lambda body: times.append(time.monotonic()) or "OK."
    server.script(lambda body: times.append(time.monotonic()) or Raw("", 429, {"Retry-After": "0.7"}))
    await build().complete(HELLO)
    assert times[1] - times[0] >= 0.7


async def test_a_dead_server_is_reported_soon(build):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        began = time.monotonic()
        with pytest.raises(ModelError, match="can't be reached"):
            await build(llm_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1").complete(HELLO)
    assert time.monotonic() - began < 5


async def test_a_trickle_is_cut_off_and_leaves_time_for_the_fallback(server, other, build):
    server.default, server.chunk_seconds = "word " * 1000, 0.05
    with pytest.raises(ModelError, match="TIMEOUT"):
        await build(llm_timeout_seconds=0.8).complete(HELLO, print)
    assert len(server.requests) == 1
    model = build(llm_timeout_seconds=2, fallback_model="spare", fallback_url=other.url)
    assert (await model.complete(HELLO, print)).entry.content == "OK."


async def test_the_fallback_gets_neither_the_key_nor_the_signatures_of_the_main_model(server, other, build):
    server.signatures = other.signatures = True
    server.script(Call("look"), 400)
    model = build(llm_key="main-key", fallback_model="spare", fallback_url=other.url)
    first = await model.complete(WITH_TOOLS)
    assert (await model.complete(answered(WITH_TOOLS, first.entry))).entry.content == "OK."
    assert set(other.keys) == {None}
    assert "c2lnbmVk" not in json.dumps(other.requests)


async def test_a_fallback_on_the_same_server_shares_its_key(server, build):
    server.key, server.default = "main-key", 404
    with pytest.raises(ModelError, match=r"LLM_MODEL.*FALLBACK_MODEL"):
        await build(llm_key="main-key", fallback_model="spare").complete(HELLO)
    assert [body["model"] for body in server.requests] == ["main", "spare"]


async def test_embeddings_come_in_order_and_rubbish_is_refused(other, build):
    other.embed = lambda text: [float(text), 1.0]
    embedder = build(build_embedder, llm_key="main-key", embedding_model="vectors", embedding_url=other.url)
    assert await embedder.embed([str(n) for n in range(40)]) == [[n, 1] for n in range(40)]
    assert other.keys == [None, None]
    with pytest.raises(ModelError):
        await embedder.embed(["nan"])

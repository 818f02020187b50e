"""What a model server demands of a request, and how it words an answer."""

import json
import re
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

SIGNED = {"google": {"thought_signature": "c2lnbmVk"}}
_SIGNATURES = (SIGNED, {"google": {"thought_signature": "skip_thought_signature_validator"}})


class Rejected(Exception):
    """A 400."""


def demand(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def check_chat(body: Json, signatures: bool) -> None:
    demand(body.get("messages"), "messages must not be empty")
    demand(body.get("stream") or "stream_options" not in body, "stream_options needs stream")
    _check_tools(body, [tool.get("function", {}) for tool in body.get("tools", ())])
    demand(body.get("max_tokens") or body.get("max_completion_tokens"), "This request requires more credits")
    turns = [
        each["role"]
        for each in body["messages"]
        if each["role"] in ("user", "assistant") and not each.get("tool_calls")
    ]
    demand(turns == ["user", "assistant"] * (len(turns) // 2) + ["user"], "Conversation roles must alternate")
    waiting: list[str] = []
    for position, message in enumerate(body["messages"]):
        role, calls = message.get("role"), message.get("tool_calls")
        demand(role in ("system", "user", "assistant", "tool"), "unknown role")
        demand(role != "system" or position == 0, "System message must be at the beginning")
        demand(
            isinstance(message.get("content"), str) or calls or (role == "user" and _is_picture(message)),
            "content must be a string",
        )
        demand("channel" not in message, "property 'channel' is unsupported")
        demand(calls != [], "tool_calls must not be empty")
        if role == "tool":
            demand(message.get("tool_call_id") in waiting, "a tool message must answer a preceding tool call")
            waiting.remove(message["tool_call_id"])
            continue
        demand(not waiting, "every tool call must be answered by a tool message")
        for call in calls or ():
            waiting.append(call["id"])
            demand(_is_object(call["function"]["arguments"]), "invalid tool call arguments")
            demand(not signatures or call.get("extra_content") in _SIGNATURES, "missing a thought_signature")
    demand(not waiting, "every tool call must be answered by a tool message")


def _is_picture(message: Json) -> bool:
    text, *images = message["content"]
    return text["type"] == "text" and all(each["image_url"]["url"].startswith("data:image/") for each in images)


def check_responses(body: Json) -> None:
    demand(body.get("input"), "input must not be empty")
    demand(not {"messages", "max_tokens", "response_format", "stream_options"} & set(body), "Unknown parameter")
    _check_tools(body, body.get("tools", ()))
    called, answered = (
        sorted(item["call_id"] for item in body["input"] if item.get("type") == kind)
        for kind in ("function_call", "function_call_output")
    )
    demand(called == answered, "No tool output found for function call")
    for item in body["input"]:
        demand("type" in item or set(item) == {"role", "content"}, "Unknown parameter")
        demand(item.get("type") != "reasoning" or item.get("encrypted_content"), "Item not found")


def _check_tools(body: Json, functions: list[Json]) -> None:
    demand(body.get("tools") != [], "tools must not be empty")
    demand("tool_choice" not in body, "tool_choice can't be set")
    names = [function.get("name", "") for function in functions]
    demand(len(set(names)) == len(names), "tool names must be unique")
    demand(all(re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) for name in names), "invalid tool name")
    demand(all(each["parameters"].get("type") == "object" for each in functions), "parameters must be an object")


def _is_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (TypeError, ValueError):
        return False


def _pieces(text: str) -> list[str]:
    return re.findall(r"\S+\s*|\s+", text)


def chat_answer(text: str, calls: list[Json], tokens: tuple[int, int], signatures: bool) -> Json:
    message: Json = {"role": "assistant", "content": None if calls else text}
    for call in calls:
        function = {"name": call["name"], "arguments": call["arguments"]}
        signature = {"extra_content": SIGNED} if signatures else {}
        message.setdefault("tool_calls", []).append(
            {"id": call["call_id"], "type": "function", "function": function, **signature}
        )
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]},
    }


def chat_events(answer: Json, usage: bool) -> Iterator[Json | str]:
    choice = answer["choices"][0]
    deltas: list[Json] = [{"role": "assistant", "content": ""}]
    deltas += [{"content": piece} for piece in _pieces(choice["message"]["content"] or "")]
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        deltas.append({"tool_calls": [{**call, "index": index, "function": {**call["function"], "arguments": ""}}]})
        for piece in _pieces(call["function"]["arguments"]):
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    for delta in deltas:
        yield {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if usage:
        yield {"choices": [], "usage": answer["usage"]}
    yield "[DONE]"


def responses_answer(text: str, calls: list[Json], tokens: tuple[int, int], encrypted: bool) -> Json:
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": []} | ({"encrypted_content": "x"} if encrypted else {})
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    return {
        "status": "completed",
        "error": None,
        "output": [reasoning, *([{"type": "function_call", **call} for call in calls] or [message])],
        "usage": {"input_tokens": tokens[0], "output_tokens": tokens[1]},
    }


def responses_events(answer: Json, text: str) -> Iterator[Json | str]:
    yield {"type": "response.created", "response": {"status": "in_progress", "output": []}}
    for piece in _pieces(text):
        yield {"type": "response.output_text.delta", "delta": piece}
    for item in answer["output"]:
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": answer}

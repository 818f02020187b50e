"""The chat completions API."""

from collections.abc import Set
from typing import Any

from agent.llm import failures
from agent.llm.content import arguments_text, function_spec, new_call_id, replayable, token_count, without_thinking
from agent.llm.endpoint import Json
from agent.llm.quirks import Quirk
from core.model import Completion, ModelRequest, PromptMessage, ToolCall

# What Gemini takes in place of a signature, on a call that another model made.
_UNSIGNED = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}
_REPLAYED_FIELDS = {
    "reasoning",
    "reasoning_content",
    "reasoning_details",
    "extra_content",
    "provider_specific_fields",
    "thought_signature",
    "thinking_blocks",
}
_STREAMED_FIELDS = {"content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "summary"}


class Chat:
    """Builds one chat completions request and assembles its answer."""

    path = "/chat/completions"

    def __init__(self, quirks: Set[Quirk], effort: str | None) -> None:
        self._quirks = quirks
        self._effort = effort
        self._cut_off = False
        self._message: Json = {}
        self._calls: list[Json] = []
        self._usage: Json = {}
        self._finished = False

    def body(self, request: ModelRequest, stream: bool) -> Json:
        body: Json = {"messages": [self._encode_message(entry) for entry in request.entries]}
        if request.tools:
            body["tools"] = [{"type": "function", "function": function_spec(tool)} for tool in request.tools]
        body["max_completion_tokens" if Quirk.COMPLETION_TOKENS in self._quirks else "max_tokens"] = request.max_tokens
        if request.schema and Quirk.NO_SCHEMA not in self._quirks:
            wanted = {"name": "answer", "schema": dict(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": wanted}
        if self._effort:
            body["reasoning_effort"] = self._effort
        if Quirk.OLLAMA in self._quirks:
            body["temperature"] = 0
        if stream:
            body["stream"] = True
            if Quirk.NO_STREAM_OPTIONS not in self._quirks:
                body["stream_options"] = {"include_usage": True}
        return body

    def _encode_message(self, entry: PromptMessage) -> Json:
        message: Json = {**_needed_back(entry.wire or {}), "role": entry.role, "content": entry.content}
        originals = {call["id"]: call for call in (entry.wire or {}).get("tool_calls", ())}
        if entry.calls:
            message["content"] = entry.content or None
            message["tool_calls"] = [self._encode_call(call, originals.get(call.id)) for call in entry.calls]
        if entry.pictures:
            images = [{"type": "image_url", "image_url": {"url": each.data_url}} for each in entry.pictures]
            message["content"] = [{"type": "text", "text": entry.content}, *images]
        if entry.role == "tool":
            message["tool_call_id"] = entry.call_id
        return message

    def _encode_call(self, call: ToolCall, original: Json | None) -> Json:
        extras: Json = original or (_UNSIGNED if Quirk.SIGNATURES in self._quirks else {})
        function = {
            **_needed_back(extras.get("function", {})),
            "name": call.name,
            "arguments": replayable(call.arguments),
        }
        return {**_needed_back(extras), "id": call.id, "type": "function", "function": function}

    @property
    def text(self) -> str:
        return str(self._message.get("content") or self._message.get("refusal") or "")

    def take(self, event: Json) -> None:
        """Add a streamed event, or a whole response, to the answer."""
        self._usage = dict(event.get("usage") or self._usage)
        for choice in (event.get("choices") or ())[:1]:
            failures.check(choice)
            if choice.get("finish_reason") == "error":
                raise failures.cut_off()
            self._cut_off |= choice.get("finish_reason") == "length"
            whole = choice.get("delta") is None and choice.get("message") is not None
            self._finished |= whole or bool(choice.get("finish_reason"))
            part = dict(choice["message"] if whole else choice.get("delta") or {})
            if isinstance(part.get("content"), list):
                part["content"] = "".join(each["text"] for each in part["content"] if each.get("type") == "text")
            for piece in part.pop("tool_calls", None) or ():
                function = dict(piece.get("function") or {})
                call = None if whole else self._continued_call(piece, function)
                if call is None:
                    self._calls.append(call := {"function": {}})
                _merge(call, {**piece, "function": function})
            _merge(self._message, part)

    def _continued_call(self, piece: Json, function: Json) -> Json | None:
        """Return the tool call that a streamed piece continues, or None if it starts a new one.

        Servers omit the index or the id, or give every call the same.
        """
        index, known = piece.get("index"), piece.get("id")
        for call in reversed(self._calls):
            if index in (None, call.get("index")) and (not known or call.get("id") in (None, "", known)):
                so_far = call["function"].get("arguments")
                complete = not isinstance(so_far, str) or replayable(so_far) == so_far
                if not function.get("name") or not call["function"].get("name"):
                    return call
                if function["name"] != call["function"]["name"]:
                    return None
                return None if so_far and complete and (function.get("arguments") or index is None) else call
        return None

    def completion(self, done: bool) -> Completion:
        if not (self._message or self._calls or self._finished):
            raise failures.Failure(failures.NOT_AN_ANSWER, transient=True)
        if not (done or self._finished):
            raise failures.cut_off()
        calls: list[ToolCall] = []
        for call in self._calls:
            call.pop("index", None)
            if not isinstance(call.get("id"), str) or call["id"] in ("", *(each.id for each in calls)):
                call["id"] = new_call_id()
            name, arguments = call["function"].get("name"), call["function"].get("arguments")
            if not name:
                raise failures.Failure(failures.NOT_AN_ANSWER, transient=True)
            calls.append(ToolCall(call["id"], str(name), arguments_text(arguments)))
        wire = {**self._message, "tool_calls": self._calls}
        entry = PromptMessage("assistant", without_thinking(self.text), tuple(calls), wire=wire, cut_off=self._cut_off)
        return Completion(
            entry, token_count(self._usage, "prompt_tokens"), token_count(self._usage, "completion_tokens")
        )


def _needed_back(fields: Json) -> Json:
    """Return the signatures and reasoning among an answer's fields. Groq refuses some of its own others."""
    return {name: value for name, value in fields.items() if name in _REPLAYED_FIELDS and value}


def _merge(whole: Json, part: Json) -> None:
    """Merge a streamed fragment into `whole`, concatenating the text fields that arrive in pieces."""
    for name, value in part.items():
        before = whole.get(name)
        if isinstance(before, dict) and isinstance(value, dict):
            _merge(before, value)
        elif isinstance(before, list) and isinstance(value, list):
            for item in value:
                if before and _same_block(before[-1], item):
                    _merge(before[-1], item)
                else:
                    before.append(item)
        elif name in _STREAMED_FIELDS and isinstance(before, str) and isinstance(value, str):
            whole[name] = before + value
        elif value is not None and (value or not before):
            whole[name] = value


def _same_block(last: Any, item: Any) -> bool:
    """Whether two items are parts of one reasoning block, which OpenRouter streams in pieces but signs whole."""
    return (
        isinstance(last, dict)
        and isinstance(item, dict)
        and item.get("type") in ("reasoning.text", "reasoning.summary")
        and all(last.get(name) == item.get(name) for name in ("type", "index"))
    )

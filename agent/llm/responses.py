"""OpenAI's Responses API, used without state: nothing is stored there, and each request carries its history."""

from collections.abc import Set

from agent.llm import failures
from agent.llm.content import arguments_text, function_spec, new_call_id, replayable, token_count, without_thinking
from agent.llm.endpoint import Json
from agent.llm.quirks import Quirk
from core.model import Completion, ModelRequest, PromptMessage, ToolCall

_MIN_OUTPUT_TOKENS = 16  # A lower limit is rejected.


class Responses:
    """Builds one Responses API request and assembles its answer."""

    path = "/responses"

    def __init__(self, quirks: Set[Quirk], effort: str | None) -> None:
        self._quirks = quirks
        self._effort = effort
        self._items: list[Json] = []
        self._completion: Completion | None = None
        self.text = ""

    def body(self, request: ModelRequest, stream: bool) -> Json:
        body: Json = {"input": [item for entry in request.entries for item in _items(entry)], "store": False}
        if Quirk.NO_ENCRYPTED_REASONING not in self._quirks:
            body["include"] = ["reasoning.encrypted_content"]
        if request.tools:
            # Strict is the default here, and would make every optional argument required.
            body["tools"] = [{"type": "function", **function_spec(tool), "strict": False} for tool in request.tools]
        body["max_output_tokens"] = max(request.max_tokens, _MIN_OUTPUT_TOKENS)
        if request.schema and Quirk.NO_SCHEMA not in self._quirks:
            wanted = {"type": "json_schema", "name": "answer", "schema": dict(request.schema), "strict": False}
            body["text"] = {"format": wanted}
        if self._effort:
            body["reasoning"] = {"effort": self._effort}
        if stream:
            body["stream"] = True
        return body

    def take(self, event: Json) -> None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self.text += event["delta"]
            case "response.output_item.done":
                self._items.append(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                self._finish(event["response"])
            case "error":
                failures.check({"error": event})
            case None:
                self._finish(event)

    def _finish(self, response: Json) -> None:
        failures.check(response)
        if response.get("status") == "failed":
            raise failures.cut_off()
        items = response["output"] or self._items
        parts = [part for item in items if item["type"] == "message" for part in item["content"]]
        self.text = "".join(part.get("text") or part.get("refusal") or "" for part in parts)
        calls = []
        for item in items:
            if item["type"] == "function_call":
                item["call_id"] = str(item.get("call_id") or new_call_id())
                calls.append(ToolCall(item["call_id"], str(item["name"]), arguments_text(item.get("arguments"))))
                item["arguments"] = replayable(calls[-1].arguments)
        usage = response.get("usage") or {}
        entry = PromptMessage(
            "assistant",
            without_thinking(self.text),
            tuple(calls),
            wire=items,
            cut_off=response.get("status") == "incomplete",
        )
        self._completion = Completion(entry, token_count(usage, "input_tokens"), token_count(usage, "output_tokens"))

    def completion(self, done: bool) -> Completion:
        if self._completion is None:
            raise failures.cut_off()
        return self._completion


def _items(entry: PromptMessage) -> list[Json]:
    if entry.role == "tool":
        return [{"type": "function_call_output", "call_id": entry.call_id, "output": entry.content}]
    if entry.pictures:
        images = [{"type": "input_image", "image_url": each.data_url} for each in entry.pictures]
        return [{"role": entry.role, "content": [{"type": "input_text", "text": entry.content}, *images]}]
    # Reasoning is refused without the item that followed it, so an answer goes back whole or is written anew.
    if entry.wire and (entry.content or entry.calls):
        called = [item["call_id"] for item in entry.wire if item["type"] == "function_call"]
        if called == [call.id for call in entry.calls]:
            return list(entry.wire)
    said: list[Json] = [{"role": entry.role, "content": entry.content}] if entry.content or not entry.calls else []
    return said + [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": replayable(call.arguments)}
        for call in entry.calls
    ]

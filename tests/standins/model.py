"""A scripted model on loopback. It speaks OpenAI's chat-completions and Responses APIs, and Anthropic's Messages.

    with ModelServer() as model:
        model.script = reviewer(finding("a.py", 3, "x = load()"))
        run("review", *model.flags(), env=model.env())
        assert "AGENTS.md" in model.requests[0].system

A script takes a `Request` and returns text, a `Call`, a list of calls, or a `Status`.
"""

import contextlib
import itertools
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEYS = {
    "OPENAI_API_KEY": "openai-test-key-0001",
    "ANTHROPIC_API_KEY": "anthropic-test-key-0002",
    "OPENROUTER_API_KEY": "openrouter-test-key-0003",
    "KIMI_API_KEY": "kimi-test-key-0004",
}
_ids = itertools.count(1)


@dataclass
class Call:
    """A tool call. Arguments given as a string are sent as they are, so they may be broken JSON."""

    name: str
    arguments: dict | str = field(default_factory=dict)

    @property
    def text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass
class Status:
    """An HTTP error, or with 200 a body that is no model's answer."""

    code: int
    message: str = "Scripted failure"


@dataclass
class Request:
    """One request, the same whatever its wire format."""

    wire: str  # "chat", "responses" or "anthropic".
    headers: dict
    body: dict
    messages: list  # Pairs of role (system, user, assistant or tool) and text.
    tools: dict  # The schema of each tool, by name.

    def texts(self, role):
        return [text for speaker, text in self.messages if speaker == role]

    @property
    def model(self):
        return self.body["model"]

    @property
    def key(self):
        return self.headers.get("x-api-key") or self.headers.get("authorization", "").removeprefix("Bearer ")

    @property
    def system(self):
        return "\n".join(self.texts("system"))

    @property
    def prompt(self):
        return "\n".join(self.texts("user"))

    @property
    def results(self):
        return self.texts("tool")

    @property
    def turn(self):
        """How often the model has spoken in this conversation."""
        roles = [role for role, _ in itertools.groupby(role for role, _ in self.messages)]
        return roles.count("assistant")

    @property
    def is_verifying(self):
        return "checks" in self.tools.get("submit_review", {}).get("properties", {})


def finding(path, line, quote, title="The value may be missing", severity="P1", **more):
    return {
        "path": path,
        "line": line,
        "quote": quote,
        "title": title,
        "body": "It fails.",
        "severity": severity,
    } | more


def submit(*findings, **more):
    verdict = "needs-work" if findings else "approve"
    return Call("submit_review", {"summary": "Looked it over.", "verdict": verdict, "findings": list(findings)} | more)


def refute(*refuted, **more):
    return Call("submit_review", {"checks": [{"outcome": "refuted"} | entry for entry in refuted]} | more)


def reviewer(*findings, **more):
    """The script of a model that reports *findings* at once, and stands by them."""
    return lambda request: refute() if request.is_verifying else submit(*findings, **more)


def turns(*replies):
    """The script that gives each conversation these replies in order. Findings survive their verification."""
    return lambda request: refute() if request.is_verifying else replies[min(request.turn, len(replies) - 1)]


class ModelServer:
    def __init__(self, script=None):
        self.script = script or reviewer()
        self.usage = (100, 20)  # The input and output tokens of each answer. None leaves them out of a chat answer.
        self.requests = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def flags(self, model="openai:scripted"):
        return ("--model", model, "--model-base-url", self.url)

    def env(self):
        """Keys for every provider, and variables that point each of them here."""
        chat = dict.fromkeys(("OPENAI_BASE_URL", "OPENROUTER_BASE_URL"), self.url)
        return KEYS | chat | dict.fromkeys(("ANTHROPIC_BASE_URL", "KIMI_CODING_BASE_URL"), self.root)

    def answer(self, path, headers, body):
        if path not in _WIRES:
            return 404, _error("Not found")
        wire, read, write = _WIRES[path]
        self.requests.append(request := Request(wire, headers, body, *read(body)))
        if body.get("stream"):
            return 400, _error("The stand-in does not stream")
        reply = self.script(request)
        if isinstance(reply, Status):
            return reply.code, _error(reply.message)
        text, calls = (reply, []) if isinstance(reply, str) else ("", reply if isinstance(reply, list) else [reply])
        return 200, {"id": f"answer_{next(_ids)}", "model": request.model} | write(text, calls, self.usage)


def _error(message):
    return {"type": "error", "error": {"type": "api_error", "message": message}}


def _text(content):
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content or ())


def _role(message):
    return "system" if message["role"] == "developer" else message["role"]


def _read_chat(body):
    tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in body.get("tools", ())}
    return [(_role(message), _text(message.get("content"))) for message in body["messages"]], tools


def _write_chat(text, calls, usage):
    message = {"role": "assistant", "content": text or None}
    if calls:
        functions = ({"name": call.name, "arguments": call.text} for call in calls)
        message["tool_calls"] = [{"id": f"call_{next(_ids)}", "type": "function", "function": f} for f in functions]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    used = usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return {"object": "chat.completion", "created": 1, "provider": "Stand-in", "choices": [choice], "usage": used}


def _read_responses(body):
    messages = [("system", body["instructions"])] if body.get("instructions") else []
    for entry in body["input"]:
        if entry.get("type") == "function_call_output":
            messages.append(("tool", _text(entry["output"])))
        elif entry.get("type") == "function_call":
            messages.append(("assistant", ""))
        else:
            messages.append((_role(entry), _text(entry["content"])))
    return messages, {tool["name"]: tool["parameters"] for tool in body.get("tools", ())}


def _write_responses(text, calls, usage):
    said = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": text, "annotations": []}],
    }
    called = [
        {"type": "function_call", "call_id": f"call_{next(_ids)}", "name": call.name, "arguments": call.text}
        for call in calls
    ]
    return {
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "output": [entry | {"id": f"item_{next(_ids)}", "status": "completed"} for entry in called or [said]],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": usage[0],
            "output_tokens": usage[1],
            "total_tokens": sum(usage),
            "input_tokens_details": {"cached_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def _read_anthropic(body):
    messages = [("system", _text(body.get("system")))]
    for message in body["messages"]:
        content = message["content"]
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            is_result = block["type"] == "tool_result"
            messages.append(("tool", _text(block["content"])) if is_result else (message["role"], _text([block])))
    return messages, {tool["name"]: tool["input_schema"] for tool in body.get("tools", ())}


def _write_anthropic(text, calls, usage):
    called = [{"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": c.name, "input": c.arguments} for c in calls]
    return {
        "type": "message",
        "role": "assistant",
        "content": called or [{"type": "text", "text": text}],
        "stop_reason": "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": usage[0], "output_tokens": usage[1]},
    }


_WIRES = {
    "/v1/chat/completions": ("chat", _read_chat, _write_chat),
    "/v1/responses": ("responses", _read_responses, _write_responses),
    "/v1/messages": ("anthropic", _read_anthropic, _write_anthropic),
}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):  # Tests kill clients in mid-request.
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        status, answer = self.server.model.answer(self.path.partition("?")[0], headers, body)
        data = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("retry-after-ms", "1")  # The SDKs obey it, which keeps their retries quick.
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass

"""Answers Bedrock Converse requests from an OpenAI-compatible server, for `dev --model-url`.

The emulator has such a proxy too, but it answers with canned text when the server fails.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from greenroom.base.errors import Refusal
from greenroom.base.net import http

TIMEOUT_SECONDS = 30
# What a server that is down, or that speaks something else, makes the code below raise.
_FAILURES = (ConnectionError, Refusal, ValueError, LookupError, TypeError)


@contextmanager
def model_bridge(model_url: str) -> Iterator[tuple[str, str]]:
    """Yields the endpoint for the Bedrock client, and the id of the server's first model."""
    api = model_url.rstrip("/").removesuffix("/v1") + "/v1"
    try:
        model = _call("GET", f"{api}/models")["data"][0]["id"]
    except _FAILURES:
        raise Refusal(
            "invalid_input", f"{api}/models lists no model. Start the model server first."
        ) from None

    class Bridge(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                status, reply = 200, _converse(api, model, request)
            except _FAILURES:
                status, reply = 424, {"__type": "ModelErrorException"}
            with suppress(ConnectionError):  # The caller's time limit may have passed.
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Bridge) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", model
        finally:
            server.shutdown()


def _converse(api: str, model: str, request: dict[str, Any]) -> dict[str, Any]:
    """Small models keep to a response format far better than they call tools."""
    tool = request["toolConfig"]["tools"][0]["toolSpec"]
    # llama.cpp gives up on a whole schema that has a large maxLength. The gate still checks it.
    schema = json.loads(json.dumps(tool["inputSchema"]["json"]), object_hook=_without_max_length)
    answer_format = {"name": tool["name"], "schema": schema}
    # A response format only limits which tokens can come next: the model itself never sees it.
    shown = json.dumps(tool["inputSchema"]["json"], separators=(",", ":"))
    system = f"The schema of `{tool['name']}`: {shown}\n\n{request['system'][0]['text']}"
    chat = {
        "model": model,
        "messages": [
            {"role": "system", "content": system},
            {"role": "user", "content": request["messages"][0]["content"][0]["text"]},
        ],
        "max_tokens": request["inferenceConfig"]["maxTokens"],
        "response_format": {"type": "json_schema", "json_schema": answer_format},
    }
    choice = _call("POST", f"{api}/chat/completions", json.dumps(chat).encode())["choices"][0]
    if choice["finish_reason"] == "length":
        return {"stopReason": "max_tokens"}
    answer = json.loads(choice["message"]["content"])
    call = {"toolUseId": "local", "name": tool["name"], "input": answer}
    message = {"role": "assistant", "content": [{"toolUse": call}]}
    return {"stopReason": "tool_use", "output": {"message": message}}


def _without_max_length(schema: dict[str, Any]) -> dict[str, Any]:
    return {word: each for word, each in schema.items() if word != "maxLength"}


def _call(method: str, url: str, body: bytes | None = None) -> Any:
    headers = {"Content-Type": "application/json"}
    return http.request(
        method, url, body, headers, destinations="any", timeout=TIMEOUT_SECONDS
    ).json()

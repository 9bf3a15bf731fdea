"""An issue tracker's API that keeps state, and raises a version number with each change."""

import re
from dataclasses import dataclass, field
from threading import Lock

from tests.upstream.connected import document, json_body
from tests.upstream.fakes import JSON, Api

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
FIELDS = {"title": TEXT, "state": TEXT, "cost": {"type": "number"}, "password": TEXT}
ISSUE = {"type": "object", "properties": FIELDS, "additionalProperties": False}
IN_PATH = [{"name": "number", "in": "path", "required": True, "schema": NUMBER}]
COMMENT = {"type": "object", "properties": {"text": TEXT}, "required": ["text"]}
DESCRIPTION = document(
    {
        "/issues": {"post": {"operationId": "create", **json_body(ISSUE)}},
        "/issues/{number}": {
            "parameters": IN_PATH,
            "get": {"operationId": "get"},
            "patch": {"operationId": "update", **json_body(ISSUE)},
            "delete": {"operationId": "delete"},
        },
        "/issues/{number}/notify": {
            "parameters": IN_PATH,
            "post": {"operationId": "notify", **json_body(COMMENT)},
        },
    }
)


def issue(number):
    return {"number": number, "title": f"Issue {number}", "state": "open", "cost": 0, "version": 1}


@dataclass
class Tracker(Api):
    """`answers` replaces the answer to a write, by its place among the writes, counted from 1."""

    issues: dict = field(default_factory=lambda: {n: issue(n) for n in range(1, 61)})
    answers: dict = field(default_factory=dict)
    written: list = field(default_factory=list)
    # Called with each write's place, while that write is under way.
    during: object = None
    lock: Lock = field(default_factory=Lock)

    def answer(self, request):
        found = re.fullmatch(r"/issues(?:/(\d+))?(/notify)?", request.path)
        number = int(found[1]) if found and found[1] else None
        if request.method in ("GET", "HEAD"):
            return self._issue(number)
        with self.lock:
            self.written.append(
                (request.method, request.path, request.json if request.body else None)
            )
            place = len(self.written)
        if self.during:
            self.during(place)
        if place in self.answers:
            return self.answers[place]
        if number is None:
            number = max(self.issues) + 1
            self.issues[number] = issue(number) | request.json
            return 201, JSON, self.issues[number]
        if request.method == "DELETE" and self.issues.pop(number, None):
            return 200, JSON, {"deleted": True}
        if number in self.issues:
            self.change(number, **request.json if request.method == "PATCH" else {})
        return self._issue(number)

    def change(self, number, **fields):
        self.issues[number] |= fields | {"version": self.issues[number]["version"] + 1}

    def _issue(self, number):
        known = number in self.issues
        return (200, JSON, self.issues[number]) if known else (404, JSON, {"error": "No issue"})

    @property
    def paths(self):
        return [path for _, path, _ in self.written]


def update(number, on="forge", **fields):
    return {"tool": f"{on}_update", "arguments": {"number": number, "body": fields}}


def create(on="forge", **fields):
    return {"tool": f"{on}_create", "arguments": {"body": fields}}


def notify(number, text="Hello", on="forge"):
    return {"tool": f"{on}_notify", "arguments": {"number": number, "body": {"text": text}}}


def delete(number, on="forge"):
    return {"tool": f"{on}_delete", "arguments": {"number": number}}


def result_of(step, path="body.number"):
    return {"$step": step, "path": path}

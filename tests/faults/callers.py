"""Callers who retry until they get an answer, and the account of all that they were told."""

import json
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from greenroom.cli.local.template import template
from tests.harness.http import Client, message

TIMEOUT = template()["Globals"]["Function"]["Timeout"]
RETRIES = 30
# Several times what the roughest run makes. A story that goes round in circles must fail, not hang.
MOST_CALLS = 10_000


@dataclass(eq=False)
class Call:
    """One thing that somebody wanted, however many requests it took."""

    path: str
    # The name under which the audit log has it, if a person's doing it is logged.
    action: str | None = None
    keyed: bool = False
    # A body for each request, or None where the caller could not tell what happened.
    answers: list = field(default_factory=list)

    @property
    def told(self):
        return [answer for answer in self.answers if answer is not None]

    @property
    def accepted(self):
        return [answer for answer in self.told if "code" not in answer]

    @property
    def answer(self):
        """A caller whose requests overlapped goes by the one that succeeded."""
        return (self.accepted or self.told)[-1]

    @property
    def in_doubt(self):
        return None in self.answers


class Callers:
    # How many of an agent's requests go over REST.
    rest_share = 0.3

    def __init__(self, functions, sources, workspace):
        self.functions, self.sources = functions, sources
        self.account = []
        self.workspace = self.token = self.chat_token = None
        self._console = f"/api/console/workspaces/{workspace}"
        self._http = Client(functions.app, headers={"origin": functions.app.config.url})
        self._keys = count()

    def agent(self, tool, /, **arguments):
        return self.agent_with(self.token, f"key-{next(self._keys)}", tool, arguments)

    def agent_with(self, token, key, tool, arguments):
        """Over MCP or REST, whichever each request happens to use."""
        arguments = arguments | {"idempotency_key": key}

        def request():
            if self.functions.dice.random.random() < self.rest_share:
                return self._send("POST", f"/api/v1/tools/{tool}", arguments, token)
            call = message("tools/call", {"name": tool, "arguments": arguments})
            reply = self._send("POST", "/mcp", call, token)
            return json.loads(reply["result"]["content"][0]["text"]) if "result" in reply else reply

        return self._persist(Call(f"agent {tool}", keyed=True), request).answer

    def person(self, tool, /, **arguments):
        arguments["idempotency_key"] = f"key-{next(self._keys)}"
        request = partial(self._send, "POST", f"{self._console}/actions/{tool}", arguments)
        return self._persist(Call(f"person {tool}", tool, keyed=True), request).answer

    def owner(self, action, method, route, body=None, *, logged=True, browser=None):
        """A console request that takes no key. With a `browser`, it is someone else's."""
        url = route if route.startswith("/") else f"{self._console}/{route}"
        call = Call(f"person {action}", action if logged else None)
        return self._persist(call, partial(self._send, method, url, body, browser=browser))

    def browser(self, link):
        """Signed in by this link, undisturbed."""
        browser = copy(self._http)
        browser.cookies = []
        secret = {"secret": link.url.partition("#login=")[2]}
        self._send("POST", "/api/console/session", secret, browser=browser)
        return browser

    def review(self, verdict, proposed, /, **body):
        """`approve` or `reject`. Returns the proposal as it then stands, or the refusal."""
        id = proposed["proposal_id"]
        route = f"proposals/{id}/{verdict}"
        action = f"{verdict} {self.proposal(proposed)['tool']}"
        call = self.owner(action, "POST", route, body, logged=False)
        assert len(call.accepted) <= 1, "two verdicts on one proposal were accepted"
        # A second request is told that the proposal is decided, which the first one did.
        repeated = len(call.answers) > 1 and call.answer.get("code") == "conflict"
        return self.proposal(proposed) if repeated else call.answer

    def viewer(self, path, url, body):
        return self.with_token(path, url, body, self.chat_token)

    def with_token(self, path, url, body, token):
        return self.persist(path, partial(self._send, "POST", url, body, token))

    def expect(self, *actions):
        """The owner has done these undisturbed, to set things up."""
        self.account += [Call("setting up", action, answers=[{}]) for action in actions]

    def persist(self, path, request):
        """For a request of the story's own making."""
        return self._persist(Call(path), request)

    def read(self, tool, /, **arguments):
        """Looking is never disturbed."""
        return self.functions.app.gate.call(self.workspace, tool, arguments)

    def look(self, route):
        return self._send("GET", f"{self._console}/{route}", None)

    def proposal(self, proposed):
        return self.read("get_proposal", proposal_id=proposed["proposal_id"])

    def _send(self, method, url, body, token=None, browser=None):
        bearer, http = {"authorization": token and f"Bearer {token}"}, browser or self._http
        reply = http.request(method, url, body, headers=bearer)
        http.cookies = [each.split(";")[0] for each in reply.cookies] or http.cookies
        if reply.status == 503:
            return {"code": "busy"}
        answer = reply.json if "json" in reply.headers.get("content-type", "") else None
        return {} if answer is None else answer

    def _persist(self, call, request):
        def attempt():
            answer = self.functions.invoke(call.path, call, request, attempt, TIMEOUT)
            busy = answer is not None and answer.get("code") == "busy"
            call.answers.append(None if busy else answer)

        self.account.append(call)
        assert len(self.account) < MOST_CALLS, f"{call.path} never got its way"
        for _ in range(RETRIES):
            earlier = len(call.answers)
            attempt()
            # A refusal says nothing of an overlapping request that went unanswered.
            in_doubt = call.keyed and None in call.answers[earlier:]
            if call.accepted or (call.told and not in_doubt):
                return call
            self.sources.run(seconds=1)
        raise AssertionError(f"{call.path} never got an answer")

"""One upstream as the gate would use it, with its tools pinned."""

import json

from greenroom.upstream.messages import Call, Discover, Target, packed


def document(paths, version="3.0.3", **more):
    return {"openapi": version, "info": {"title": "Sample", "version": "1"}, "paths": paths} | more


def json_body(schema):
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


class Connected:
    def __init__(self, function, url, description=None, credential=None, only=()):
        kind = "openapi" if description else "mcp"
        if isinstance(description, dict):
            description = json.dumps(description).encode()
        self.function, self.target = function, Target(kind=kind, url=url, credential=credential)
        file = packed(description) if description else None
        self.found = function.send(Discover(target=self.target, description=file, only=only))
        if description and self.found.url:
            self.target = self.target.model_copy(update={"url": self.found.url})
        self.tools = {tool.name: tool for tool in self.found.tools}

    def read(self, name, arguments=None, **options):
        return self._call(name, arguments, write=False, **options)

    def write(self, name, arguments=None, **options):
        return self._call(name, arguments, write=True, **options)

    def _call(self, name, arguments, **options):
        assert self.found.outcome == "delivered", self.found.problem
        call = Call(target=self.target, tool=self.tools[name], arguments=arguments or {}, **options)
        return self.function.send(call)

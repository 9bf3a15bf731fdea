"""What clients, scripts and packs rely on, as one line for each name.

To record additions: .venv/bin/python -m tests.compatibility.contract
"""

import json
from pathlib import Path

import greenroom
from greenroom.api.mcp.protocol import SUPPORTED
from greenroom.api.rest.openapi import document
from greenroom.app import App
from greenroom.base.config import Config
from greenroom.base.errors import STATUS
from greenroom.cli.local.template import routes, template
from greenroom.cli.main import all_commands
from greenroom.gate.audit.log import Row
from greenroom.gate.policy.rules import Policy
from greenroom.gate.values.schemas import input_schema, output_schema

SNAPSHOT = Path(__file__).with_name("contract.json")
FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def current():
    catalogue = App(Config("unused")).catalogue
    facts = {f"python {name}": {} for name in greenroom.__all__}
    facts |= {f"mcp {version}": {} for version in SUPPORTED}
    facts |= {f"gateway {route}": {} for route in routes()}
    facts |= {f"error {code}": {"status": status} for code, status in STATUS.items()}
    facts |= {f"stack Outputs {name}": {} for name in template()["Outputs"]}
    facts["stack Parameters"] = {}
    for name, parameter in template()["Parameters"].items():
        facts[f"stack Parameters {name}"] = {} if "Default" in parameter else {"required": True}
    facts |= sent("policy", input_schema(Policy)) | returned("audit-row", output_schema(Row))
    for pack in catalogue.packs(catalogue.names):
        facts |= sent("settings", input_schema(pack.settings)) if pack.settings else {}
    for tool in catalogue.tools(catalogue.names):
        if not tool.people_only:
            traits = {"agent_type": tool.agent_type, "consequential": tool.consequential}
            facts[f"tool {tool.name}"] = traits
    return facts | http(document(catalogue)) | command_line("greenroom", all_commands())


def http(openapi):
    facts = {}
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            name = f"{method.upper()} {path.removeprefix('/api/v1/tools/')}"
            facts[name] = {}
            for content in operation.get("requestBody", {}).get("content", {}).values():
                facts |= sent(f"{name} takes", content["schema"])
            for content in operation["responses"]["200"]["content"].values():
                facts |= returned(f"{name} gives", content["schema"])
    return facts


def command_line(name, command):
    facts = {name: {}}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for parameter in command.params:
        spellings = [arguments.index(parameter) + 1] if parameter in arguments else parameter.opts
        for spelling in spellings:
            facts[f"{name} {spelling}"] = {"required": True} if parameter.required else {}
    for word, inner in getattr(command, "commands", {}).items():
        facts |= command_line(f"{name} {word}", inner)
    return facts


def sent(name, schema):
    kept = (*FLOORS, *CEILINGS, "enum", "pattern", "default")
    return {
        path: {"accepts": types(each)}
        | ({"required": True} if required else {})
        | {word: one[word] for one in options(each) for word in kept if word in one}
        for path, each, required in fields(name, schema)
    }


def returned(name, schema):
    return {
        path: {"gives": types(each)} | ({"always": True} if required else {})
        for path, each, required in fields(name, schema)
    }


def fields(name, schema, required=False):
    yield name, schema, required
    for option in options(schema):
        if "items" in option:
            yield from fields(f"{name} []", option["items"])
        for field, inner in option.get("properties", {}).items():
            yield from fields(f"{name} {field}", inner, field in option.get("required", ()))


def options(schema):
    return [schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())]


def types(schema):
    return sorted({option["type"] for option in options(schema) if "type" in option})


def breaks(old, new):
    """A sentence for each change that could break someone who relies on `old`."""
    for name in sorted(old.keys() | new.keys()):
        if name not in new:
            yield f"{name}: removed"
        elif name in old:
            for word in sorted(old[name].keys() | new[name].keys()):
                before, after = old[name].get(word), new[name].get(word)
                if before != after and not _widens(word, before, after):
                    yield f"{name}: {word} was {before} and is {after}"
        elif new[name].get("required") and name.rpartition(" ")[0] in old:
            yield f"{name}: new and required"


def _widens(word, before, after):
    if word in ("always", "default"):
        return before is None
    if after is None:
        return word in (*FLOORS, *CEILINGS, "enum", "pattern", "required")
    if before is None:
        return False
    if word in ("accepts", "enum"):
        return set(before) <= set(after)
    if word == "gives":
        return set(after) <= set(before)
    return (word in FLOORS and after < before) or (word in CEILINGS and after > before)


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(fact)}" for name, fact in sorted(current().items())]
    SNAPSHOT.write_text("{\n" + ",\n".join(lines) + "\n}\n")

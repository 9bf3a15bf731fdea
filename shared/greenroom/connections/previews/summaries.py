"""The one line that tells a connected write from its neighbours: "Refund order 1002: 300 cents"."""

import re
from typing import Any, NamedTuple

from greenroom.base import exact_json
from greenroom.connections.binding import Binding
from greenroom.connections.previews.values import Path, leaves, search
from greenroom.gate.values.masks import Secrets
from greenroom.upstream.messages import Definition, Json, Operation
from greenroom.upstream.openapi import files
from greenroom.upstream.openapi.routes import PLACEHOLDER, steps_of
from greenroom.upstream.words import is_plural, singular, spelt_words, words_of

_MOST_VALUES, _VALUE_CHARACTERS, _NAME_CHARACTERS, _TITLE_CHARACTERS = 4, 50, 80, 60
_VERBS = {"POST": "update", "PUT": "set", "PATCH": "update", "DELETE": "delete"}
# An argument that ends in one of these names a thing, and does not describe it.
_NAMING = {"id", "number", "key", "name", "path", "slug", "uuid", "uri"}


class _Thing(NamedTuple):
    noun: str
    name: str
    arguments: list[str]


def summary(tool: Binding, arguments: Json) -> str:
    ordered = _in_order(
        files.readable(tool.definition.operation, arguments), tool.definition.input_schema
    )
    shown = Secrets(paths=tool.secret_paths).masked(ordered)
    worded = tool.entry.summary and _from_template(tool.entry.summary, shown)
    return _clipped(worded or describe(tool.definition, shown), 300)


def _in_order(value: Any, schema: Any) -> Any:
    """The schema's order, then the alphabet's, since an approval is bound to the summary."""
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(value, list):
        return [_in_order(each, schema.get("items")) for each in value]
    if not isinstance(value, dict):
        return value
    declared = schema.get("properties", {})
    names = [*(name for name in declared if name in value), *sorted(value.keys() - declared)]
    return {name: _in_order(value[name], declared.get(name)) for name in names}


def _from_template(template: str, arguments: Json) -> str | None:
    """None if the call lacks a value that the wording needs."""
    values = {each: search(each, arguments) for each in re.findall(PLACEHOLDER, template)}
    if None in values.values():
        return None

    def filled(found: re.Match[str]) -> str:
        value = values[found[1]]
        # The fallback in `{branch || 'the default branch'}` is the template's own wording.
        is_own = isinstance(value, str) and found[1].endswith(f"|| '{value}'")
        return str(value) if is_own else _spelt(value, _NAME_CHARACTERS)

    return re.sub(PLACEHOLDER, filled, template)


def describe(tool: Definition, arguments: Json) -> str:
    """The action, the things that it names from the innermost out, and its main values."""
    if tool.operation:
        action = _titled(tool.title) or _routed(tool, tool.operation)
        things = _in_path(tool.operation, arguments)
    else:
        # A name in another script has no words that we know how to part.
        action = " ".join(spelt_words(tool.name)) if tool.name.isascii() else tool.name
        things = _in_arguments(tool, arguments)
    line = _with_things(action or tool.name, things, "in" if tool.adds_to else "for")
    named = {name for thing in things for name in thing.arguments}
    values = _main_values(tool, {k: it for k, it in arguments.items() if k not in named})
    return f"{line[:1].upper()}{line[1:]}{': ' if values else ''}{values}"


def _with_things(action: str, things: list[_Thing], link: str) -> str:
    """A thing's name goes after its noun if the action has that, and otherwise at the end."""
    phrases = re.split(r" (?=(?:for|from|in|of|on|to) )", action)
    endings = ["".join(words_of(phrase)[-1:]) for phrase in phrases]
    for at, thing in enumerate(things):
        # A path may say `repo` where a title says "repository".
        noun = "".join(words_of(thing.noun)[-1:])
        place = next((n for n, it in enumerate(endings) if noun and it.startswith(noun)), None)
        if place is not None:
            phrases[place], endings[place] = f"{phrases[place]} {thing.name}", ""
        else:
            joined = "in" if at else link if " " in action else ""
            phrases += filter(None, [thing.noun and joined, thing.noun, thing.name])
    return " ".join(phrases)


def _titled(title: str | None) -> str | None:
    """An operation's own summary, unless it is long or only repeats its method."""
    sentence = re.split(r"\.(?: |$)| \(|\n", title or "")[0]
    words = [word for word in sentence.split() if word.lower() not in ("a", "an", "the")]
    if (
        not words
        or len(sentence) > _TITLE_CHARACTERS
        or words[0].lower() in ("put", "post", "patch")
    ):
        return None
    # Frameworks make "Refund Order" of a function's name.
    return " ".join(words).lower() if sentence.istitle() else " ".join(words)


def _routed(tool: Definition, operation: Operation) -> str:
    if tool.adds_to:
        return f"create {tool.adds_to}"
    steps = steps_of(operation.path)
    verb, last = _VERBS.get(operation.method, operation.method.lower()), "".join(steps[-1:])
    if "{" in last:
        return verb
    updates = any(each.is_target for each in tool.nearby)
    # The end of `POST /orders/{id}/refund` is a verb already.
    is_action = operation.method == "POST" and not updates
    return " ".join([*([] if is_action else [verb]), *spelt_words(last)])


def _in_path(operation: Operation, arguments: Json) -> list[_Thing]:
    """`/repos/{owner}/{repo}/issues/{index}` names an issue and a repo."""
    given = {it.name: it.argument for it in operation.parameters if it.location == "path"}
    found: list[tuple[str, list[str]]] = []
    noun: str | None = ""
    for step in steps_of(operation.path):
        names = [given[name] for name in re.findall(PLACEHOLDER, step) if name in given]
        if not names:
            words = spelt_words(step)
            noun = " ".join([*words[:-1], *map(singular, words[-1:])])
        elif noun is None:
            found[-1][1].extend(names)
        else:
            found.append((noun, names))
            noun = None
    return [_thing(noun, names, arguments) for noun, names in reversed(found)]


def _in_arguments(tool: Definition, arguments: Json) -> list[_Thing]:
    """The things that an MCP tool must be told, with the one that its name ends in first."""
    action, things = words_of(tool.name), []
    for name in tool.input_schema.get("required") or arguments:
        *noun, last = spelt_words(name) or [""]
        if last in _NAMING and type(arguments.get(name)) in (str, int) and arguments[name] != "":
            # A bare `id` or `path` is of whatever the tool acts on.
            things.append(_thing(" ".join(noun or action[1:][-1:]), [name], arguments))
    return sorted(things, key=lambda it: words_of(it.noun)[-1:] != action[-1:])[:2]


def _thing(noun: str, names: list[str], arguments: Json) -> _Thing:
    return _Thing(
        noun, "/".join(_spelt(arguments.get(it), _NAME_CHARACTERS) for it in names), names
    )


def _main_values(tool: Definition, arguments: Json) -> str:
    """Numbers and required values come first, since they are likeliest to differ between calls."""
    schema = tool.input_schema
    body = schema.get("properties", {}).get("body")
    required = {
        *schema.get("required", ()),
        *(body.get("required", ()) if isinstance(body, dict) else ()),
    }

    def rank(leaf: tuple[Path, Any]) -> tuple[bool, bool, bool]:
        path, value = leaf
        return isinstance(value, bool | None), not _is_number(value), path[-1] not in required

    found = [leaf for leaf in leaves(arguments) if leaf[0] and leaf[1] != {}]
    chosen = {path for path, _ in sorted(found, key=rank)[:_MOST_VALUES]}
    parts = [_labelled(tool, path, value) for path, value in found if path in chosen]
    more = len(found) - len(parts)
    return ", ".join(parts) + (f" and {more:,} more" if more else "")


def _labelled(tool: Definition, path: Path, value: Any) -> str:
    name = " ".join(path[1:] if tool.operation and path[0] == "body" else path)
    words = spelt_words(name) if name.isascii() else [_spelt(name, _VALUE_CHARACTERS)]
    text = _spelt(value, _VALUE_CHARACTERS)
    if words and _is_number(value) and is_plural(words[-1]):
        # The plural is its unit: `amount_cents`, `timeout_seconds`.
        return " ".join([*(it for it in words[:-1] if it != "amount"), text, words[-1]])
    return f"{_clipped(' '.join(words), _VALUE_CHARACTERS)} {text}".lstrip()


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _spelt(value: Any, most: int) -> str:
    """A text that is more than one plain word is quoted, so that it cannot pass for our wording."""
    if isinstance(value, list):
        # An entry of a list is known by its first field.
        firsts = [next(iter(it.values()), it) if isinstance(it, dict) else it for it in value[:3]]
        more = [f"{len(value) - 3:,} more"] if len(value) > 3 else []
        plain = ["…" if isinstance(it, dict | list) else _spelt(it, most // 2) for it in firsts]
        return f"[{', '.join([*plain, *more])}]"
    if not isinstance(value, str):
        return _clipped(exact_json.formatted(value, ensure_ascii=False), most)
    if "\n" in value.strip():
        return f"({len(value.splitlines()):,} lines)"
    if re.fullmatch(r"[\w@+./#:-]+", value):
        # The end of a long id or path is what tells it from the next.
        return value if len(value) <= most else f"{value[: most // 3]}…{value[-most * 2 // 3 :]}"
    return exact_json.formatted(_clipped(value, most), ensure_ascii=False)


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"

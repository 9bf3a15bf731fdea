"""The two claims of a preview, judged by states that were read without Greenroom.

A state is JSON, or None if the thing does not exist.
"""

import json
from collections import Counter

from greenroom.gate.policy.facts import CARD_SCHEMA


class Broken(AssertionError):
    """A claim does not hold, as opposed to a test that could not be set up."""


def assert_card_is_true(card, before, after, maintained=()):
    """An exact card lists the real difference and nothing else. So must a dry run's passages.

    Other cards predict nothing.

    `maintained` names the fields, at any depth, that the server keeps by itself.
    """
    assert card.keys() <= CARD_SCHEMA["properties"].keys(), "No rule could name part of this card."
    passages = [each for each in card["changes"] if each.get("line")]
    if card["preview_kind"] != "exact" and not passages:
        assert card["changes"] == [], "A card that is not exact lists changes."
        return
    said = {"before": {}, "after": {}}
    for change in card["changes"]:
        path = tuple(change["path"])
        for side, lacking in ("before", "added"), ("after", "removed"):
            if change["kind"] != lacking and change not in passages:
                said[side] |= leaves(change[side], path)
    old, new = (leaves(state) if state is not None else {} for state in (before, after))
    for path in {tuple(each["path"]) for each in passages}:
        text = json.loads(old[path])
        edited = with_passages(text, [each for each in passages if tuple(each["path"]) == path])
        said["before"][path], said["after"][path] = json.dumps(text), json.dumps(edited)
    shown, real = (difference(*each, maintained) for each in (said.values(), (old, new)))
    if shown != real:
        raise Broken(f"The card said {shown}, and what happened is {real}.")


def leaves(value, path=()):
    """Each value by its path, as JSON text, so that 1, 1.0 and true differ. A list is one value."""
    if not isinstance(value, dict):
        return {path: json.dumps(value, sort_keys=True)}
    return {at: it for key, each in value.items() for at, it in leaves(each, (*path, key)).items()}


def difference(old, new, maintained):
    return {
        path: (old.get(path), new.get(path))
        for path in sorted(old.keys() | new.keys())
        if old.get(path) != new.get(path) and not set(path) & set(maintained)
    }


def with_passages(text, passages):
    lines = text.splitlines(keepends=True)
    for passage in sorted(passages, key=lambda each: -each["line"]):
        start, old = passage["line"] - 1, passage["before"].splitlines(keepends=True)
        assert lines[start : start + len(old)] == old
        lines[start : start + len(old)] = [passage["after"]]
    return "".join(lines)


def assert_nothing_is_lost(before, theirs, after, maintained=()):
    """Whatever a colleague put into the state, making `theirs` of `before`, is still there."""
    old, changed, new = (Counter(facts(each, maintained)) for each in (before, theirs, after))
    work = changed - old
    assert work, "The colleague changed nothing, so this case proves nothing."
    if lost := work - new:
        raise Broken(f"The colleague's {list(lost)} is lost.")


def assert_as_it_was(before, after, maintained=(), *, ordered=True):
    """After a write and its undo. `ordered` is false where the server keeps its lists in order."""

    def kept(value):
        if isinstance(value, dict):
            return {name: kept(each) for name, each in value.items() if name not in maintained}
        if isinstance(value, list):
            items = [kept(each) for each in value]
            return items if ordered else sorted(items, key=json.dumps)
        return value

    if (old := leaves(kept(before))) != (new := leaves(kept(after))):
        raise Broken(f"The undo left these differences: {difference(old, new, ())}.")


def facts(value, maintained, name=None):
    """Each line of each value, with its field's name. A fact outlasts a move within the state."""
    if isinstance(value, dict):
        for key in value.keys() - set(maintained):
            yield from facts(value[key], maintained, key)
    elif isinstance(value, list):
        for each in value:
            yield from facts(each, maintained, name)
    elif value is not None:
        yield from ((name, line) for line in str(value).splitlines())

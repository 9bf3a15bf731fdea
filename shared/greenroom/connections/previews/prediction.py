"""What a write would do to the state that was read. It is exact only on evidence.

Wherever there is a doubt, the effect is left unpredicted and all of the state is checked.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from greenroom.connections.binding import Binding
from greenroom.connections.names import deleted_noun
from greenroom.connections.previews import quirks, surroundings
from greenroom.connections.previews.dry_runs import changes_in
from greenroom.connections.previews.reading import Read, Reading
from greenroom.connections.previews.values import (
    MISSING,
    FieldChange,
    Path,
    at,
    built,
    copied_by,
    differences,
    label,
    leaves,
    path_of,
    picked,
    same,
    search,
    without,
)
from greenroom.connections.previews.wrappers import Clues, record_path
from greenroom.gate.values.canonical import digest
from greenroom.upstream.messages import READ_ONLY, Json
from greenroom.upstream.openapi import files
from greenroom.upstream.openapi.routes import VALUE, route_of
from greenroom.upstream.outlines import outline_of
from greenroom.upstream.words import words_of

Action = Literal["sets", "replaces", "patches", "deletes", "unknown"]

_WHOLE: list[Path] = [()]
_MERGE_PATCH, _JSON_PATCH = "application/merge-patch+json", "json-patch+json"
_NOT_GIVEN = "The read was not given {}, so this may be another version of the thing."


@dataclass(frozen=True)
class Intent:
    """What a write says that it does, before anything is read."""

    action: Action
    value: Any = MISSING
    # The arguments that `value` is made of.
    source: list[Path] = field(default_factory=list)


@dataclass
class Prediction:
    # None if the effect is not predicted.
    changes: list[FieldChange] | None
    # The paths in the record that must not change before the write is sent.
    watched: list[Path]
    notes: list[str] = field(default_factory=list)
    # Where the record is in the reply.
    record_path: Path = ()
    # The arguments that `changes` show in full.
    drawn: list[Path] = field(default_factory=list)
    basis: str = ""
    # What a dry run showed, where the write may change more than that.
    at_least: list[FieldChange] = field(default_factory=list)


class _Doubt(Exception):
    """Why the effect cannot be predicted, if that tells the reviewer anything."""


def intent_of(tool: Binding, arguments: Json) -> Intent:
    rule, operation = tool.entry.preview, tool.definition.operation
    method = operation.method if operation else ""
    media_type = operation.media_type(arguments.get("body")) if operation else ""
    if tool.inferred and not tool.inferred.is_target:
        return Intent("unknown")
    if method == "DELETE" or (not operation and deleted_noun(tool.definition.name) is not None):
        return Intent("deletes")
    if rule:
        value = built(rule.after, arguments) if rule.after else None
        source = copied_by(rule.after) if rule.after else []
    else:
        value, source = arguments.get("body"), [("body",)]
    # What a read shows of a file is not the base64 in which it was given.
    if value is None or (not rule and files.readable(operation, arguments) != arguments):
        return Intent("unknown")
    # A form cannot spell null, and many servers take its empty text to mean "remove this".
    if tool.inferred and "form" in media_type and any(it in (None, "") for _, it in leaves(value)):
        return Intent("unknown")
    if "patch" in media_type and not media_type.startswith(_MERGE_PATCH) and source == [("body",)]:
        is_json_patch = _JSON_PATCH in media_type and isinstance(value, list)
        return Intent("patches", value) if is_json_patch else Intent("unknown")
    # A rule that builds an object out of a PUT's body says nothing of the fields that it skips.
    puts = method == "PUT" and any(at(arguments, path) is value for path in source)
    whole = puts or (rule is not None and not isinstance(value, dict))
    return Intent("replaces" if whole else "sets", quirks.with_resets(tool.entry, value), source)


def likely_kind(tool: Binding) -> str:
    """The best kind that its previews can have. Each call's own kind depends on what is read."""
    if tool.reader is None:
        return "none"
    if tool.entry.exact_when == quirks.NEVER:
        return "context"
    if tool.entry.dry_run_with:
        return "exact"
    rule, takes = tool.entry.preview, tool.definition.input_schema.get("properties", {})
    if tool.inferred and not tool.inferred.is_target:
        return "context"
    if not rule and isinstance(tool.reader.reply, list) and intent_of(tool, {}).action == "deletes":
        return "context"
    fields = outline_of(takes.get("body"), {})
    if intent_of(tool, {}).action == "deletes" or (rule and rule.after):
        return "exact"
    operation = tool.definition.operation
    if rule or "body" not in takes or (operation and operation.raw == "file"):
        return "context"
    declared = {name for path, _ in leaves(tool.reader.reply) for name in path}
    unrelated = isinstance(fields, dict) and fields and declared and declared.isdisjoint(fields)
    return "context" if unrelated else "exact"


def predict(tool: Binding, arguments: Json, read: Read, reading: Reading) -> Prediction:
    if reading.digest:
        note = "The present state is too large to show. It is still checked, as a whole."
        return Prediction(None, _WHOLE, [note], basis=reading.digest[:24])
    if read.call.dry_run:
        return _of_dry_run(tool, arguments, read, reading)
    arguments = quirks.readable(tool.entry, arguments)
    intent, reader = intent_of(tool, arguments), read.call.tool
    nouns = words_of(f"{reader.name} {reader.operation.path if reader.operation else ''}")
    # The list at `/issues/7/labels` may hold a label whose id happens to be 7 as well.
    holds_others = reader.operation and route_of(reader.operation.path)[-1:] != (VALUE,)
    subject = None if holds_others and isinstance(reading.value, list) else read.subject
    clues = Clues(_fields_set(intent), subject, nouns)
    where = record_path(reading.value, reader.reply, clues)
    record = at(reading.value, where)
    others = _not_given(arguments, read, intent)
    try:
        if others and read.takes_more:
            raise _Doubt
        prediction = _Effect(tool, read, record, at(reader.reply, where)).of(intent)
        if why := quirks.doubt(tool.entry, arguments, record, prediction.changes or []):
            raise _Doubt(why)
    except _Doubt as doubt:
        prediction = Prediction(None, _WHOLE, list(doubt.args))
    if reading.absent and not prediction.changes:
        prediction.notes.insert(0, "The read found that it does not exist at present.")
    if others and (read.takes_more or prediction.changes is not None):
        prediction.notes.append(_NOT_GIVEN.format(_listed(others)))
    elif prediction.changes is None and read.takes_more and intent.value is not MISSING:
        prediction.notes.append(_NOT_GIVEN.format("the write's other arguments"))
    prediction.notes += filter(None, [reading.note])
    if unchecked := surroundings.tallies(tool, record):
        prediction.notes.append(f"Not checked, as any addition changes it: {_listed(unchecked)}.")
    prediction.record_path = where
    prediction.basis = _basis(tool, reading, prediction)
    return prediction


def _of_dry_run(tool: Binding, arguments: Json, read: Read, reading: Reading) -> Prediction:
    """The tool's whole answer must be the same again just before the send."""
    changes, note = changes_in(reading.value), "This is the tool's own answer to a dry run."
    at_least: list[FieldChange] = []
    if same(read.call.arguments, arguments):
        changes, note = None, "This call is itself a dry run, which changes nothing."
    elif reading.absent:
        note = "The tool's dry run found no such thing."
    elif changes and quirks.doubt(tool.entry, arguments, reading.value, changes):
        at_least = changes
        changes = None
    prediction = Prediction(changes, _WHOLE, [note], at_least=at_least)
    prediction.basis = _basis(tool, reading, prediction)
    return prediction


def unignored(tool: Binding, reply: Any, where: Path) -> Any:
    """The record, less what an admin has said to ignore."""
    ignored = [path_of(each) for each in tool.entry.ignore or ()]
    return without(at(without(reply, ignored), where), ignored)


def state_of(tool: Binding, reply: Any, where: Path) -> Any:
    """The part of the record whose change can make a write stale."""
    record = unignored(tool, reply, where)
    return without(record, surroundings.tallies(tool, record))


def _basis(tool: Binding, reading: Reading, prediction: Prediction) -> str:
    if reading.absent:
        return digest(["absent"])[:24]
    state = state_of(tool, reading.value, prediction.record_path)
    watched = picked(state, prediction.watched)
    if (rule := tool.entry.preview) and rule.basis:
        found = (search(rule.basis, each) for each in (reading.result, reading.value))
        # If the expression finds nothing, it would guard nothing, so the whole state is checked.
        if (named := next(filter(_is_something, found), None)) is None:
            watched = state
        else:
            written = [each.path for each in prediction.changes or ()]
            watched = [named, picked(state, written)] if written else named
    return digest(["present", watched])[:24]


def _is_something(found: Any) -> bool:
    """`[a, b]` gives a list of nulls where it finds neither."""
    parts = [*found.values()] if isinstance(found, dict) else found
    return (
        any(map(_is_something, parts)) if isinstance(parts, list) and parts else found is not None
    )


def _fields_set(intent: Intent) -> list[str]:
    if intent.action == "patches":
        return [path[0] for path in _pointers(intent.value) if path]
    return list(intent.value) if isinstance(intent.value, dict) else []


def _not_given(arguments: Json, read: Read, intent: Intent) -> list[Path]:
    """The write's arguments that are neither the read's nor the new value."""
    used = [*read.given, *intent.source, *([("body",)] if intent.action == "patches" else [])]
    rest = without(arguments, used)
    found = {path[: 2 if path[:1] == ("body",) else 1]: each for path, each in leaves(rest)}
    return [path for path, each in found.items() if path and each not in (None, {})]


def _listed(paths: list[Path]) -> str:
    more = f" and {len(paths) - 5} more" if len(paths) > 5 else ""
    return ", ".join(label(path)[:60] for path in paths[:5]) + more


def _pointers(operations: list[Any]) -> list[Path]:
    texts = [it.get(key) for it in operations if isinstance(it, dict) for key in ("path", "from")]
    steps = [text.split("/")[1:] for text in texts if isinstance(text, str)]
    return [tuple(it.replace("~1", "/").replace("~0", "~") for it in each) for each in steps]


def _shape(value: Any) -> str | None:
    """Whether it is an object, a list or neither. Null could be any of them."""
    if value is None or value is MISSING:
        return None
    return "object" if isinstance(value, dict) else "list" if isinstance(value, list) else "plain"


def _alike(written: Any, held: Any) -> bool:
    """Whether two values have one shape. A list of ids and a list of objects do not."""
    shapes = _shape(written), _shape(held)
    if None in shapes:
        return True
    if shapes != ("list", "list"):
        return shapes[0] == shapes[1]
    if not (written and held):
        return True
    if isinstance(written[0], dict) and isinstance(held[0], dict) and held[0]:
        return written[0].keys() == held[0].keys()
    return _alike(written[0], held[0])


@dataclass
class _Effect:
    tool: Binding
    read: Read
    record: Any
    # What the read's description says of the record.
    declared: Any

    @property
    def _writable(self) -> Any:
        """What the write's description says of its body."""
        return outline_of(self.tool.definition.input_schema.get("properties", {}).get("body"), {})

    def of(self, intent: Intent) -> Prediction:
        match intent.action:
            case "deletes":
                return self._delete()
            case "patches":
                return self._json_patch(intent.value)
            case "sets" if isinstance(self.record, dict):
                prediction = self._set(intent.value)
            case "replaces" if isinstance(intent.value, dict):
                prediction = self._replace(intent.value)
            case "replaces":
                prediction = self._replace_whole(intent)
            case _:
                raise _Doubt
        prediction.drawn = intent.source
        return prediction

    def _delete(self) -> Prediction:
        record = self.record
        if operation := self.tool.definition.operation:
            # `DELETE /issues/1/lock` does not delete the issue that previews it.
            read_at = self.read.call.tool.operation
            if read_at is None or route_of(read_at.path) != route_of(operation.path):
                raise _Doubt
        else:
            # `delete_comments(issue)` does not delete the issue that previews it.
            noun = deleted_noun(self.tool.definition.name) or set()
            read = set(words_of(self.read.call.tool.name))
            if len(read) > 1 and not noun <= read:
                raise _Doubt
        if isinstance(record, str):
            return Prediction([FieldChange((), record, MISSING)], _WHOLE)
        # Deleting from a list may take one of its items, or all of them.
        if not isinstance(record, dict) or all(isinstance(it, list) for it in record.values()):
            raise _Doubt
        return Prediction([FieldChange((name,), record[name], MISSING) for name in record], _WHOLE)

    def _set(self, fields: Any) -> Prediction:
        operation = self.tool.definition.operation
        merges = operation is not None and (operation.body or "").startswith(_MERGE_PATCH)
        changes = self._written(fields, null_removes=merges)
        prediction = Prediction(changes, [each.path for each in changes])
        nested = {each.path[:1] for each in changes if len(each.path) > 1}
        if not (operation and operation.method == "PATCH") and self.tool.entry.preview:
            prediction.watched = _WHOLE  # Nothing says that this tool leaves the rest alone.
        elif not merges and (partial := [it for it in nested if self._has_more(it, fields)]):
            # A field that takes any JSON value is likely to be stored whole, and not merged.
            if opaque := sorted(it for it in partial if at(self._writable, it) is None):
                raise _Doubt(f"It sends a part of {_listed(opaque)}, which may erase the rest.")
            prediction.notes.append(
                f"The other fields of {_listed(sorted(partial))} are expected to stay. The "
                "description does not promise that."
            )
        return prediction

    def _has_more(self, path: Path, fields: Json) -> bool:
        return any(
            it.after is MISSING for it in differences(at(self.record, path), at(fields, path))
        )

    def _replace(self, body: Json) -> Prediction:
        if not isinstance(self.record, dict) and self.record is not MISSING:
            raise _Doubt
        changes = self._written(body, null_removes=False)
        writable = self._writable
        if unseen := self._unseen(body):
            raise _Doubt(f"It leaves out {_listed(unseen)}, which the read does not show.")
        left_out = [it for it in differences(self.record, body) if it.after is MISSING]
        at_stake = [it for it in left_out if not self._is_the_systems(it.path, writable)]
        going = [it for it in at_stake if self._is_writable(it.path, writable)]
        prediction = Prediction([*changes, *going], [it.path for it in (*changes, *at_stake)])
        if going:
            prediction.notes.append(
                "This replaces the record, so what it leaves out is shown as going away. Some "
                "systems keep such fields, or reset them."
            )
        return prediction

    def _unseen(self, body: Json) -> list[Path]:
        """The writable fields that a replacement may erase, and that no read would show."""
        if self.record is MISSING or not isinstance(writable := self._writable, dict):
            return []
        seen = {*body, *self.record, *(self.declared if isinstance(self.declared, dict) else ())}
        return [(name,) for name, it in writable.items() if name not in seen and it != READ_ONLY]

    def _is_the_systems(self, path: Path, writable: Any) -> bool:
        if READ_ONLY in (at(self.declared, path), at(writable, path)):
            return True
        name, value = self.read.subject or ("", None)
        is_id = len(path) == 1 and set(words_of(path[0])) <= {"id", *words_of(name)}
        return is_id and str(at(self.record, path)) == str(value)

    def _is_writable(self, path: Path, writable: Any) -> bool:
        """A field is writable unless the API describes it in its reply but not in its request."""
        offered = at(writable, path[:-1])
        lists_others = isinstance(offered, dict) and offered and path[-1] not in offered
        return not (lists_others and at(self.declared, path) is not MISSING)

    def _replace_whole(self, intent: Intent) -> Prediction:
        value, record = intent.value, self.record
        if isinstance(record, dict) and len(intent.source) == 1 and self.tool.entry.preview:
            return Prediction(self._written({intent.source[0][-1]: value}), _WHOLE)
        if record is None or not _alike(value, record):
            raise _Doubt
        return Prediction([FieldChange((), record, value)], _WHOLE)

    def _json_patch(self, operations: list[Any]) -> Prediction:
        import jsonpatch  # Few APIs take one.

        try:
            after = jsonpatch.apply_patch(self.record, operations)
        except Exception:  # It lets Python's own errors through for a malformed patch.
            raise _Doubt("The patch does not apply to what was read.") from None
        changes = list(differences(self.record, after))
        self._check_evidence(changes)
        return Prediction(changes, _pointers(operations))

    def _written(self, fields: Any, *, null_removes: bool = False) -> list[FieldChange]:
        if not (isinstance(fields, dict) and fields):
            raise _Doubt
        changes = list(self._leaves(fields, (), null_removes))
        self._check_evidence(changes)
        return changes

    def _leaves(self, fields: Json, parent: Path, null_removes: bool) -> Iterator[FieldChange]:
        for name, value in fields.items():
            path = (*parent, name)
            before = at(self.record, path)
            if isinstance(value, dict) and isinstance(before, dict):
                if not value and before and not null_removes:
                    raise _Doubt(f"{label(path)} is sent empty, which may or may not clear it.")
                yield from self._leaves(value, path, null_removes)
            else:
                yield FieldChange(
                    path, before, MISSING if value is None and null_removes else value
                )

    def _check_evidence(self, changes: list[FieldChange]) -> None:
        if unseen := [each.path for each in changes if not self._is_known(each)]:
            found = self.record is not MISSING
            why = f"The read does not show {_listed(unseen)} as the write sends it."
            raise _Doubt(why) if found else _Doubt

    def _is_known(self, change: FieldChange) -> bool:
        declared = at(self.declared, change.path)
        if declared == READ_ONLY:
            return same(change.before, change.after)
        if change.before is MISSING and declared is MISSING:
            return False
        return _alike(change.after, change.before) and _alike(change.after, declared)

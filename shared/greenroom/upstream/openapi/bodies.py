"""An operation's request body: which of its media types is used, and what an agent gives for it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from greenroom.upstream.definitions import prose
from greenroom.upstream.messages import ANY_PART, JSON_PATCH, Json, Parameter, Part, Unsupported
from greenroom.upstream.openapi.files import BYTES, FORM, MEDIA_TYPE, file_schema
from greenroom.upstream.openapi.inputs import Input, described, is_json, parameter_of
from greenroom.upstream.outlines import secrets_in
from greenroom.upstream.references import followed, parts_of, resolved, types_of
from greenroom.upstream.schemas import MOST_PARTS

_MERGE_PATCH = "application/merge-patch+json"
_CHOICES = ("allOf", "anyOf", "oneOf")
_PATCH_STEP = {
    "type": "object",
    "properties": {
        "op": {"type": "string", "enum": ["add", "remove", "replace", "move", "copy", "test"]},
        "path": {"type": "string"},
        "from": {"type": "string"},
        "value": {},
    },
    "required": ["op", "path"],
}


@dataclass(frozen=True)
class Body:
    argument: Input
    # The fields of its `Operation`.
    sending: Json
    # The secret fields of a text, such as XML, whose own schema agents are not given.
    secrets: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Way:
    schema: Any
    sending: Json
    advice: str = ""
    secrets: tuple[str, ...] = ()


def body_of(document: Json, method: str, operation: Json, optional: Collection[str]) -> Body | None:
    """`optional` names the fields of a form that the connection's credential stands in for."""
    body = resolved(document, operation.get("requestBody") or {})
    content = {name: media or {} for name, media in (body.get("content") or {}).items()}
    if not content:
        return None
    way = _Offer(document, content).way(method, optional)
    own = way.schema.get("description") if isinstance(way.schema, dict) else None
    text = prose(body.get("description") or (way.advice and own), way.advice)
    argument = Input("body", "body", described(way.schema, text), body.get("required") is True)
    return Body(argument, way.sending, way.secrets)


def _essence(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


class _Offer:
    """The media types that an operation takes."""

    def __init__(self, document: Json, content: Json) -> None:
        self._document, self._content = document, content
        self._visits = 0

    def way(self, method: str, optional: Collection[str]) -> _Way:
        """A body with fields comes first, since rules and previews can read those."""
        if offered := [it for it in self._content if is_json(it)]:
            return self._json(offered, method)
        multipart = next((it for it in self._content if it.startswith("multipart/")), None)
        in_parts = self._multipart(multipart) if multipart else None
        if in_parts and any(each.is_file for each in in_parts.sending["parts"]):
            return in_parts
        for name in self._content:
            if name.startswith(FORM):
                return self._form(name, optional)
            if name == "*/*" and not self._is_file(self._schema(name)):
                return _Way(self._schema(name), {"body": "application/json"})
        return in_parts or self._plain()

    def _schema(self, name: str) -> Any:
        return self._content[name].get("schema", {})

    def _types(self, schema: Any) -> set[str]:
        return types_of(parts_of(schema, self._document))

    def _is_file(self, schema: Any) -> bool:
        """OpenAPI 3.0 says so by `format`, and 3.1 by a media type on a schema with no type."""
        parts = parts_of(schema, self._document)
        return any(
            it.get("format") == "binary"
            or ("contentMediaType" in it and "contentEncoding" not in it and self._is_bytes(it))
            for it in parts
        )

    @staticmethod
    def _is_bytes(schema: Json) -> bool:
        media_type = str(schema["contentMediaType"])
        return "type" not in schema or not (is_json(media_type) or media_type.startswith("text/"))

    def _json(self, offered: list[str], method: str) -> _Way:
        def rank(name: str) -> tuple[bool, bool, bool]:
            kind = _essence(name)
            return name != "application/json", kind != _MERGE_PATCH, kind == JSON_PATCH

        chosen = min(offered, key=rank)
        schema, sending = (
            self._schema(chosen),
            {"body": re.sub(r".*\*.*", "application/json", chosen)},
        )
        patch = next((it for it in offered if _essence(it) == JSON_PATCH), None)
        # ASP.NET lists JSON Patch beside plain JSON for every body, whatever that holds.
        is_synonym = chosen == "application/json" and patch and self._schema(patch) == schema
        if method != "patch" or patch is None or is_synonym:
            return _Way(schema, sending)
        steps = self._schema(patch)
        if self._types(steps) != {"array"}:
            # Kubernetes, among others, types every kind of patch as an object.
            steps = {"type": "array", "items": _PATCH_STEP}
        if chosen == patch:
            return _Way(steps, sending)
        advice = f"A list of operations is sent as JSON Patch, and anything else as {chosen}."
        return _Way(self._either(schema, steps), sending | {"json_patch": True}, advice)

    def _either(self, schema: Any, steps: Any) -> Json:
        """If it can, it keeps the object's fields at the top, where rules and previews look."""
        one, other = (followed(self._document, each) for each in (schema, steps))
        if self._types(schema) == {"object"} and not {*one, *other} & {*_CHOICES}:
            return {**one, "type": ["object", "array"], "items": other.get("items", {})}
        return {"anyOf": [schema, steps]}

    def _form(self, name: str, optional: Collection[str]) -> _Way:
        schema = self._schema(name)
        if isinstance(schema, dict) and isinstance(required := schema.get("required"), list):
            schema = schema | {"required": [it for it in required if it not in optional]}
        return _Way(schema, {"body": FORM, "fields": self._styled(name)})

    def _styled(self, name: str) -> tuple[Parameter, ...]:
        return tuple(
            parameter_of(each, "query", encoding).parameter(each)
            for each, encoding in self._content[name].get("encoding", {}).items()
            if encoding.keys() & {"style", "explode"}
        )

    def _multipart(self, name: str) -> _Way:
        schema, encodings = self._schema(name), self._content[name].get("encoding", {})
        labels = {each: _listed(it.get("contentType", "")) for each, it in encodings.items()}
        parts = {each: Part(name=each, media_type=_first(it)) for each, it in labels.items() if it}
        advice = ""
        if self._is_file(schema):
            # Jira describes an upload so.
            schema = {"type": "object", "additionalProperties": file_schema(["*/*"], named=True)}
            parts = {ANY_PART: Part(name=ANY_PART, media_type=BYTES, is_file=True)}
            advice = "Files in base64, each under the name of its form field, such as `file`."
        else:
            schema = self._with_files(schema, labels, parts)
        sending = {"fields": self._styled(name), "parts": tuple(parts.values())}
        label = _first(_listed(name), "multipart/form-data")
        return _Way(schema, sending | {"body": label}, advice)

    def _with_files(self, schema: Any, labels: dict[str, list[str]], parts: dict[str, Part]) -> Any:
        """The schema with each file as an agent gives it. Those fields are added to `parts`."""
        self._visits += 1
        if self._visits > MOST_PARTS:
            raise Unsupported(f"Its schema has more than {MOST_PARTS:,} parts.")
        if not isinstance(found := followed(self._document, schema), dict):
            return found
        changed: Json = found | {
            word: [self._with_files(each, labels, parts) for each in found[word]]
            for word in _CHOICES
            if word in found
        }
        for name, given in found.get("properties", {}).items():
            said = {
                k: it for part in parts_of(given, self._document)[::-1] for k, it in part.items()
            }
            is_list = self._is_file(said.get("items"))
            if is_list or self._is_file(given):
                taken = labels.get(name) or ["*/*"]
                parts[name] = Part(name=name, media_type=_first(taken), is_file=True)
                file = file_schema(taken, named=True)
                kept: Json = {it: said[it] for it in ("readOnly", "writeOnly") if it in said}
                kept["description"] = prose(said.get("description"), "A file, in base64.")
                new = {"type": "array", "items": file} if is_list else file
                changed["properties"] = changed["properties"] | {name: new | kept}
        return changed

    def _plain(self) -> _Way:
        """YAML is written as JSON, which it includes. Any other body is a text or a file."""
        if not (offered := [name for name in self._content if _listed(name)]):
            raise Unsupported(
                f"Its body is {', '.join(self._content):.100}, which is no media type."
            )
        texts = [name for name in offered if self._is_text(name)]
        if not texts:
            taken = [each for name in offered for each in _listed(name)]
            sending = {"body": _first(taken), "raw": "file"}
            return _Way(file_schema(taken, named=False), sending, "A file, in base64.")
        schema, label = self._schema(texts[0]), _first(_listed(texts[0]), "text/plain")
        label += "; charset=utf-8" if label.startswith("text/") else ""
        types = self._types(schema)
        if _essence(label).endswith("yaml") and types & {"object", "array"}:
            return _Way(schema, {"body": label})
        if types and types.isdisjoint(("object", "array")):
            return _Way(schema, {"body": label, "raw": "text"}, f"Sent as {_essence(label)}.")
        fields = [
            it for part in parts_of(schema, self._document) for it in part.get("properties", ())
        ]
        advice = f"The whole body, written as {_essence(label)}."
        advice += f" Its fields are {', '.join(fields)}." if fields else ""
        secrets = secrets_in([schema], self._document)
        return _Way({"type": "string"}, {"body": label, "raw": "text"}, advice, secrets)

    def _is_text(self, name: str) -> bool:
        """Bytes are what a description calls so, or says nothing of."""
        kind, schema = _essence(name), self._schema(name)
        if self._is_file(schema):
            return False
        is_encoded = any(it.get("format") in ("byte", "base64") for it in parts_of(schema, {}))
        if kind == BYTES or kind.startswith(("image/", "audio/", "video/")):
            return is_encoded
        return (
            kind.startswith("text/") or kind.endswith(("xml", "yaml")) or bool(self._types(schema))
        )


def _listed(media_types: str) -> list[str]:
    """The well-formed ones of `image/png, image/*`."""
    named = map(_essence, media_types.split(","))
    return [each for each in named if re.fullmatch(MEDIA_TYPE, each.replace("*", "x"))]


def _first(media_types: list[str], otherwise: str = BYTES) -> str:
    return next((each for each in media_types if "*" not in each), otherwise)

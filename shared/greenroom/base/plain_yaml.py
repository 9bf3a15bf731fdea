"""YAML that a person wrote, such as a policy or a profile, as JSON values."""

import json
from collections import Counter
from typing import Any

import yaml

from greenroom.base.errors import Refusal

_DEPTH = 32


class _TooDeep(Exception):
    pass


class _Loader(yaml.SafeLoader):
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        # A few aliases can stand for gigabytes.
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError(f"aliases are not supported near line {self.line + 1}")
        if self.depth > _DEPTH:
            raise _TooDeep
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_scalar(self, node: Any) -> Any:
        # JSON escapes an emoji as two halves, which PyYAML leaves apart.
        return (
            str(super().construct_scalar(node)).encode("utf-16", "surrogatepass").decode("utf-16")
        )

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        # YAML would keep the last of two equal keys without a word.
        mapping = super().construct_mapping(node, deep)
        names = Counter(str(key.value) for key, _ in node.value)
        if twice := next((name for name, times in names.items() if times > 1), None):
            raise yaml.YAMLError(f"{twice:.60} is given twice near line {node.start_mark.line + 1}")
        return mapping


# A key with nothing after it is a slip. Read as null, it would widen a rule to everything.
_Loader.add_constructor("tag:yaml.org,2002:null", lambda _, node: None if node.value else "")
# These have no JSON form, so they stay as they were written.
for _tag in ("binary", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def as_text(source: str | bytes) -> str:
    return source if isinstance(source, str) else source.decode(json.detect_encoding(source))


def load(source: str | bytes, what: str) -> tuple[Any, yaml.Node | None]:
    """The value, and its nodes, which know their lines. `what` begins a refusal: "The policy"."""
    try:
        # Editors indent with tabs and web pages with no-break spaces. PyYAML takes neither.
        loader = _Loader(as_text(source).expandtabs(2).replace("\xa0", " "))
        root = loader.get_single_node()
        return root and loader.construct_document(root), root
    except _TooDeep:
        raise Refusal("invalid_input", f"{what} is nested too deeply.") from None
    except UnicodeError:
        raise Refusal("invalid_input", f"{what} is not Unicode. Save it as UTF-8.") from None
    except (yaml.YAMLError, ValueError, LookupError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise Refusal("invalid_input", f"{what} is not valid YAML: {cause}") from None

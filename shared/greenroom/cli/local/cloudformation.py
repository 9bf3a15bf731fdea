"""YAML with CloudFormation's short forms, such as `!Ref Table`, read and written unchanged."""

from typing import Any

import yaml


class Intrinsic(dict[str, Any]):
    """`!Ref Table` is `{"Ref": "Table"}`, in a type that is written in the short form again."""


class _Loader(yaml.SafeLoader):
    # An unquoted policy version or date must stay text.
    yaml_constructors = yaml.SafeLoader.yaml_constructors | {
        "tag:yaml.org,2002:timestamp": yaml.SafeLoader.construct_yaml_str
    }


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True  # CloudFormation does not read them.


def _construct(loader: _Loader, name: str, node: yaml.Node) -> Intrinsic:
    if isinstance(node, yaml.SequenceNode):
        return Intrinsic({name: loader.construct_sequence(node, deep=True)})
    if isinstance(node, yaml.MappingNode):
        return Intrinsic({name: loader.construct_mapping(node, deep=True)})
    return Intrinsic({name: node.value})


def _represent(dumper: _Dumper, intrinsic: Intrinsic) -> yaml.Node:
    [(name, value)] = intrinsic.items()
    node = dumper.represent_data(value)
    node.tag = f"!{name}"
    return node


_Loader.add_multi_constructor("!", _construct)
_Dumper.add_representer(Intrinsic, _represent)


def load(content: bytes) -> Any:
    return yaml.load(content, _Loader)


def dump(document: Any) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=200)

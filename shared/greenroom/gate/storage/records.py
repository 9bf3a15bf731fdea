"""Stored models. Each declares its key once, as templates over its own fields."""

from dataclasses import dataclass
from string import Formatter
from typing import Any, ClassVar, Generic, Self, TypeVar

from greenroom.base import exact_json
from greenroom.base.aws.items import FORMAT, Item, Key
from greenroom.gate.storage import upgrades
from greenroom.gate.values.arguments import Model

R = TypeVar("R", bound="Record", covariant=True)

# Which module owns each partition, keyed by the partition's name up to its first `{field}`.
_CLAIMS: dict[str, str] = {}


def claim_partition(template: str, module: str) -> None:
    """All packs share a workspace's keys with the gate, so no two modules may make the same one."""
    start, field, _ = template.partition("{")
    for other, owner in _CLAIMS.items():
        overlap = (
            other == template
            or (field and other.startswith(start))
            or (other.endswith("{") and start.startswith(other[:-1]))
        )
        if overlap and owner != module:
            raise ValueError(
                f"The partition {template!r} in {module} can hold the same keys as one in "
                f"{owner}. Give it a name of its own, such as the pack's."
            )
    _CLAIMS[start + field] = module


@dataclass(frozen=True)
class Ref(Generic[R]):
    """Where one record is stored."""

    kind: type[R]
    key: Key


@dataclass(frozen=True)
class Span(Generic[R]):
    """The records of one partition whose sort keys begin alike."""

    kind: type[R]
    start: Key


class Record(Model):
    """Subclasses set `partition` and, to be listed in order, `sort`: `"{day}#{number:06d}"`."""

    partition: ClassVar[str]
    sort: ClassVar[str] = "-"
    # Whether it lives outside any workspace.
    shared: ClassVar[bool] = False
    # Whether to leave nulls out of storage, for which every nullable field must default to null.
    sparse: ClassVar[bool] = False
    # Whether a commit that only read it checks that it is unchanged. Turn this off for a counter
    # that changes outside commits, since each check would collide with its updates.
    guarded: ClassVar[bool] = True
    # Whether a commit in any lane may write it. Any other record is written in lane 0 alone.
    laned: ClassVar[bool] = False
    # Pairs of an audit row's field and its own, for the row of a commit that changes it.
    _logged_as: ClassVar[tuple[tuple[str, str], ...]] = ()

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if "partition" in vars(cls) and not cls.shared:
            claim_partition(cls.partition, cls.__module__)

    @classmethod
    def key(cls, **fields: Any) -> Ref[Self]:
        return Ref(cls, Key(cls.partition.format(**fields), cls.sort.format(**fields), cls.shared))

    @classmethod
    def within(cls, **fields: Any) -> Span[Self]:
        """All records that match the partition's fields and any leading fields of the sort key."""
        prefix = ""
        for literal, name, style, _ in Formatter().parse(cls.sort):
            prefix += literal
            if name not in fields:
                break
            prefix += format(fields[name], style or "")
        return Span(cls, Key(cls.partition.format(**fields), prefix, cls.shared))

    @property
    def ref(self) -> Ref[Self]:
        return self.key(**self.__dict__)

    def attributes(self) -> Item:
        """What DynamoDB itself must see, such as `ttl` in epoch seconds."""
        return {}

    def to_item(self) -> Item:
        data, exact = exact_json.model_text(self, by_alias=False, exclude_none=self.sparse)
        return {
            "v": FORMAT,
            "data": data,
            **({"exact": True} if exact else {}),
            **self.attributes(),
        }

    @classmethod
    def from_item(cls, item: Item) -> Self:
        if item.get("v", FORMAT) < FORMAT and cls.partition in upgrades.STEPS:
            data = upgrades.upgraded(cls.partition, item["v"], exact_json.loads(item["data"]))
            return cls.model_validate(data, by_alias=False, by_name=True)
        if item.get("exact"):
            return cls.model_validate(exact_json.loads(item["data"]), by_alias=False, by_name=True)
        return cls.model_validate_json(item["data"], by_alias=False, by_name=True)

    # A record of the gate's can override these three methods to store large parts separately.

    def _items(self) -> "dict[Ref[Record], Item | None]":
        """What to store. None is a part that must no longer be there."""
        return {self.ref: self.to_item()}

    def _parts(self) -> "list[Ref[Record]]":
        return []

    def _join(self, parts: list[Item]) -> bool:
        """Add the separate parts, and return whether they are the ones that it was stored with."""
        raise NotImplementedError

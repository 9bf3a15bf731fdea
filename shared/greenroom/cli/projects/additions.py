"""greenroom.yaml: what a project adds to the stack."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from greenroom.base.errors import Refusal
from greenroom.cli.local import cloudformation

FILE = "greenroom.yaml"


def _without_tag(given: Any) -> Any:
    """Validation would copy it into a plain dictionary, and so lose its tag."""
    if isinstance(given, cloudformation.Intrinsic):
        raise ValueError("a form such as !Ref can stand only for a value")
    return given


Entries = Annotated[dict[str, Any], BeforeValidator(_without_tag)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, given: Any) -> Any:
        """A key whose entries are all commented out reads as null."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}


class Statements(Section):
    tools: list[Entries] = Field(default_factory=list)
    jobs: list[Entries] = Field(default_factory=list)


class Additions(Section):
    packs: list[Annotated[str, Field(pattern=r"^\w+(\.\w+)*$")]] = Field(min_length=1)
    variables: Entries = Field(default_factory=dict)
    services: dict[str, list[str]] = Field(default_factory=dict)
    statements: Statements = Field(default_factory=lambda: Statements())
    # Set it to build the project's libraries for one processor, instead of both.
    architecture: Literal["arm64", "x86_64"] | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / FILE
        if not path.exists():
            cure = "Run this in a project's folder, which `greenroom init` makes."
            raise Refusal("not_found", f"There is no {FILE} here. {cure}")
        try:
            return cls.model_validate(cloudformation.load(path.read_bytes()) or {})
        except yaml.YAMLError as error:
            raise Refusal("invalid_input", f"{FILE} is not valid YAML: {error}") from None
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"])) or "its top level"
            raise Refusal("invalid_input", f"{FILE}, {where}: {problem['msg']}.") from None

    def environment(self) -> dict[str, str]:
        """For the local run, which has nothing for `!Ref` and `!Sub` to refer to."""
        literal = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in self.variables.items()
            if isinstance(value, str | int | float)
        }
        return literal | {"GREENROOM_PACKS": ",".join(self.packs)}

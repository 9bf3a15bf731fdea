"""Which tools exist. A pack is imported when it is first needed."""

import re
import traceback
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from typing import Any

from greenroom.gate.storage.principal import Address
from greenroom.gate.storage.secrets import SECRET_NAME
from greenroom.gate.storage.workspace import Workspace
from greenroom.gate.tools.declarations import RESERVED_ARGUMENTS, Pack, Tool
from greenroom.gate.values.schemas import input_schema, output_schema


class BrokenPack(Exception):
    """For the operator, who chose the packs. A caller is never shown it."""


class MissingPack(BrokenPack):
    """The stack has it and this machine does not, as is usual on an operator's laptop."""


class Catalogue:
    def __init__(self, optional: Iterable[str], core: str, jobs: Sequence[str] = ()) -> None:
        """Packs are given as module names. Every workspace has the `core` one, and the `jobs`."""
        self._modules: dict[str, str] = {}
        for module in optional:
            name = module.rpartition(".")[2]
            if (other := self._modules.setdefault(name, module)) != module:
                raise BrokenPack(f"The packs {other} and {module} are both called {name}.")
        self._core, self._jobs = core, jobs
        # The pack in which a tool was found, by the tool's name and the packs that were searched.
        self._homes: dict[tuple[str, ...], Pack] = {}

    @property
    def names(self) -> list[str]:
        return list(self._modules)

    def installed(self, names: Iterable[str] | None = None) -> list[str]:
        """Those of these packs, or of all, that are on this machine."""
        wanted = self._modules if names is None else names
        return [n for n in wanted if n in self._modules and _is_installed(self._modules[n])]

    def packs(self, names: Iterable[str]) -> Iterator[Pack]:
        # A pack that was taken out of the deployment must not take its workspaces with it.
        modules = [self._modules[name] for name in names if name in self._modules]
        return chain(map(_load_checked, modules), map(_load, [self._core]))

    def job_packs(self) -> Iterator[Pack]:
        """Greenroom's own packs that have jobs and no tools."""
        return map(_load, self._jobs)

    def check(self) -> None:
        """Import every pack now. Any two may meet in a workspace, so they can share no name."""
        owners = {f"setting {name}": "Greenroom" for name in Workspace.model_fields}
        owners |= {f"argument {name}": "Greenroom" for name in RESERVED_ARGUMENTS}
        for module in (self._core, *self._jobs, *self._modules.values()):
            pack = _load(module)
            for part in pack.modules:
                import_from(part, "__name__", pack=module)
            if module != self._core:
                _check_proposed(module, pack.tools.values())
            _check_schemas(module, pack)
            for name in _declared(pack):
                if (other := owners.setdefault(name, module)) != module:
                    raise BrokenPack(f"{other} and the pack {module} both declare the {name}.")

    def tools(self, names: Iterable[str]) -> list[Tool]:
        return [tool for pack in self.packs(names) for tool in pack.tools.values()]

    def agent_types(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(each for pack in self.packs(names) for each in pack.agent_types))

    def agent_types_of(self, workspace: Address) -> list[str]:
        """A connection's name is the agent type of its tools."""
        return [*self.agent_types(workspace.packs), *workspace.connections]

    def find(self, names: Sequence[str], tool: str) -> Tool | None:
        pack = self._homes.get(place := (tool, *names))
        if pack is None:
            # Packs that are missing come last, so that they matter only to their own tools.
            packs = chain(self.packs(self.installed(names)), self.packs(names))
            if (pack := next((each for each in packs if tool in each.tools), None)) is None:
                return None
            if pack.modules:
                _check_proposed(pack.name, [pack.tools[tool]])
            self._homes[place] = pack
        return pack.tools.get(tool)


def import_from(module: str, name: str, *, pack: str) -> Any:
    """The module's attribute, or None. A failure to import it names the pack and the line."""
    try:
        return getattr(import_module(module), name, None)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f" at {f.filename}:{f.lineno}" for f in frames if f.name == "<module>"]
        cause = f"{type(error).__name__}: {error}"
        raise BrokenPack(f"The pack {pack} failed to import{''.join(own[:1])}. {cause}") from error


@cache
def _is_installed(module: str) -> bool:
    """Finding a module imports its parent, so the parent is looked for first."""
    parent = module.rpartition(".")[0]
    try:
        return (not parent or _is_installed(parent)) and find_spec(module) is not None
    except Exception:  # Its parent is there but broken, which loading it will report.
        return True


@cache
def _load(module: str) -> Pack:
    if not _is_installed(module):
        raise MissingPack(
            f"This needs the pack {module}, which is not installed here. Run the command from "
            "its project's .venv, or install it with `pip install PROJECT_FOLDER`, or put its "
            "folder on PYTHONPATH. The console needs none of these."
        )
    pack = import_from(module, "pack", pack=module)
    if not isinstance(pack, Pack):
        raise BrokenPack(f"The module {module} is not a pack: it needs `pack = Pack()`.")
    if isinstance(pack.secrets, str) or not all(re.fullmatch(SECRET_NAME, n) for n in pack.secrets):
        raise BrokenPack(f"The pack {module} must list its secrets by their plain names.")
    pack.name = module.rpartition(".")[2]
    return pack


@cache
def _load_checked(module: str) -> Pack:
    """A pack that imports its tools on demand has each checked as it is found instead."""
    pack = _load(module)
    if not pack.modules:
        _check_proposed(module, pack.tools.values())
    return pack


def _check_proposed(module: str, tools: Iterable[Tool]) -> None:
    """Only the core pack may let an agent write without a proposal: it withdraws one."""
    for tool in tools:
        if tool.writes and not (tool.people_only or tool.agent_type):
            raise BrokenPack(
                f"{tool.name} in the pack {module} would let agents write without a proposal. "
                "Give it an agent type, or leave it for people only."
            )


def _check_schemas(module: str, pack: Pack) -> None:
    for tool in pack.tools.values():
        try:
            input_schema(tool.input)["properties"]
            output_schema(tool.output)
            _ = tool.editable
        except Exception as error:
            raise BrokenPack(
                f"The models of {tool.name} in the pack {module} cannot be described as JSON "
                f"Schema ({type(error).__name__}). Use plain types, and no model inside itself."
            ) from error


def _declared(pack: Pack) -> Iterator[str]:
    yield from (f"tool {name}" for name in pack.tools)
    yield from (f"job {kind}" for kind in pack.runners)
    if pack.settings:
        yield from (f"setting {name}" for name in input_schema(pack.settings)["properties"])
    writes = [tool for tool in pack.tools.values() if tool.writes]
    written = {name for tool in writes for name in tool.arguments_schema["properties"]}
    yield from (f"argument {name}" for name in RESERVED_ARGUMENTS if name in written)

"""The file that `connection import` writes and `runner --config` reads."""

import json
import os
import re
from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from greenroom.base.errors import Refusal
from greenroom.cli.client_files import documents, private_files
from greenroom.cli.client_files.variables import expanded, required

if TYPE_CHECKING:
    from greenroom.upstream.runner.process import Settings


class Server(BaseModel):
    """Its texts can hold variables."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    # Names of the runner's own variables, which the command gets if they are set.
    pass_env: list[str] = []
    env_file: str = ""
    cwd: str = ""
    url: str = ""
    openapi: str = ""
    base_url: str = ""
    headers: dict[str, str] = {}

    def needs(self) -> set[str]:
        """The variables that must be set. An argument can also name one in `env`."""
        others = self.url, self.env_file, self.cwd, *self.headers.values(), *self.env.values()
        return required(*others) | (required(self.command, *self.args) - self.env.keys())

    def folders(self) -> Iterator[Path]:
        """Whatever could be a folder in its arguments, as in `.`, `--root=~` or `/srv:/data`."""

        def path(template: str) -> Path:
            return Path(expanded(template, os.environ.get)).expanduser()

        for argument in self.args:
            for part in filter(None, [argument, *re.split("[=,:]", argument)]):
                # Most are not paths at all, and some have a variable that only the runner has.
                with suppress(Refusal, OSError, RuntimeError):
                    if (found := path(self.cwd) / path(part)).is_dir():
                        yield found.resolve()


class Served(Server):
    # Empty from when an import begins to add the connection until it has its token.
    token: str = Field("", repr=False)
    # Values for variables that the runner's environment does not set.
    variables: dict[str, str] = Field({}, repr=False)

    def serves(self, server: Server) -> bool:
        return self.model_dump(exclude={"token", "variables"}) == server.model_dump()

    def settings(self, url: str, file: Path) -> "Settings":
        """Relative paths start at the folder of `file`."""
        # An import would otherwise wait for the MCP client to load.
        from greenroom.upstream.runner.process import Settings

        known = ChainMap(dict(os.environ), self.variables)

        def text(template: str) -> str:
            return expanded(template, known.get)

        def path(template: str) -> Path:
            return file.absolute().parent / Path(text(template)).expanduser()

        if not (token := text(self.token).strip()):
            raise Refusal("invalid_input", "It has no token. Run `connection import` again.")
        if sum(map(bool, [self.command, self.url, self.openapi])) != 1:
            raise Refusal("invalid_input", "Give it one of command, url and openapi.")
        if not self.command:
            openapi = text(self.openapi)
            return Settings.of_address(
                text(url),
                token,
                mcp=text(self.url),
                openapi=str(path(self.openapi)) if openapi and "://" not in openapi else openapi,
                base_url=text(self.base_url),
                headers={name: it for name, each in self.headers.items() if (it := text(each))},
            )
        environment = {name: known[name] for name in self.pass_env if name in known}
        environment |= _read_env(path(self.env_file)) if self.env_file else {}
        environment |= {name: text(each) for name, each in self.env.items()}
        known.maps.append(environment)
        command = [text(each) for each in (self.command, *self.args)]
        folder = str(path(self.cwd))
        return Settings(text(url), token, command, environment=environment, folder=folder)


class RunnerFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: str
    servers: dict[str, Served]

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate(documents.read(path).data)
        except ValidationError as error:
            problem = f"{path} is not a runner's file. {explained(error)}"
            raise Refusal("invalid_input", problem) from None


def located(path: Path) -> Path:
    """The runner's file that `path` is, or points to."""
    match documents.read(path).data:
        case {"runner_file": str(place), **others} if not others:
            return path.parent / Path(place).expanduser()
    return path


def point(path: Path, to: Path) -> None:
    private_files.write(path, f"{json.dumps({'runner_file': str(to)})}\n".encode())


def explained(error: ValidationError) -> str:
    """Without the values, which may be secrets."""
    return " ".join(f"{'.'.join(map(str, it['loc']))}: {it['msg']}." for it in error.errors()[:3])


def _read_env(path: Path) -> dict[str, str]:
    try:
        with path.open(encoding="utf-8-sig") as stream:
            values = dotenv_values(stream=stream, interpolate=False)
    except OSError as error:
        raise Refusal("invalid_input", f"{path}: {error.strerror}.") from None
    return {name: value for name, value in values.items() if value is not None}

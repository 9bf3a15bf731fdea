"""The command line, run in this process against a stack on the emulator."""

import json
import os
from dataclasses import dataclass
from unittest.mock import patch

import pytest

from greenroom.app import App
from greenroom.cli.local.folder import DataFolder
from greenroom.cli.main import main


@dataclass
class Terminal:
    capsys: pytest.CaptureFixture

    def __call__(self, *words):
        """What a command that must succeed prints."""
        status = main([str(word) for word in words])
        printed = self.capsys.readouterr()
        assert (status, printed.err) == (0, "")
        return printed.out

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def fails(self, *words):
        """The one line that a command that must fail prints."""
        status = main([str(word) for word in words])
        printed = self.capsys.readouterr()
        assert status
        assert printed.out == ""
        [line] = printed.err.splitlines()
        return line


@pytest.fixture
def greenroom(emulator_environment, tmp_path, capsys):
    with (
        patch.dict(os.environ, GREENROOM_DATA=str(tmp_path), GREENROOM_STACK=""),
        DataFolder(tmp_path).publishing(emulator_environment),
    ):
        yield Terminal(capsys)


@pytest.fixture
def stack(emulator_config):
    """The same stack as its functions see it."""
    return App(emulator_config)

"""A team's file, with a file server behind it that wants a key."""

from dataclasses import dataclass

import pytest
import yaml

from greenroom.cli.main import main
from tests.connections.conftest import Files
from tests.upstream.fakes import serving

KEY = "made-up-key-of-the-file-server"
TEAM = """\
workspace: ops
settings:
  daily_cap: 50
policy: |
  # Finance sees every write.
  rules:
    - name: writes  # and only those
      tools: [files_write]
      tokens: [ci]
      effect: review
      reviewers: [finance]
people:
  ana@example.com: {role: admin}
  bo@example.com: {role: reviewer, groups: [finance]}
connections:
  files:
    mcp: URL
    credential:
      headers:
        X-Key: ${OPS_FILES_X_KEY}
    tools:
      write:
        preview: read
        with: "{path: path}"
        after: content
      echo: {access: hidden}
tokens:
  - name: ci
    allowed_tools: [files_*]
"""


@dataclass
class Guarded(Files):
    key: str = KEY

    def answer(self, request):
        is_known = request.headers.get("x-key") == self.key
        return super().answer(request) if is_known else (401, {}, b"")


class Config:
    def __init__(self, greenroom, capsys, file):
        self.greenroom, self._capsys, self.file = greenroom, capsys, file

    def run(self, command, text, *words):
        """The exit status, and all that was printed."""
        self.file.write_text(text if isinstance(text, str) else yaml.safe_dump(text))
        status = main(["config", command, str(self.file), *words])
        printed = self._capsys.readouterr()
        return status, printed.out + printed.err

    def apply(self, text, *words):
        status, printed = self.run("apply", text, "--yes", *words)
        assert status == 0, printed
        return printed

    def shown(self, workspace="ops"):
        return self.greenroom.json("config", "show", workspace)

    def log(self, workspace="ops"):
        return self.greenroom.json("audit", "list", workspace)


@pytest.fixture
def config(greenroom, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("OPS_FILES_X_KEY", KEY)
    return Config(greenroom, capsys, tmp_path / "ops.yaml")


@pytest.fixture
def server():
    with serving(Guarded()) as upstream:
        yield upstream


@pytest.fixture
def team(server):
    return TEAM.replace("URL", server.url)

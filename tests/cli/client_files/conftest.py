import json

import pytest


@pytest.fixture
def put(tmp_path, monkeypatch):
    """Writes a file in a project, which is the current folder, or under `~`."""
    for folder in "home", "project":
        (tmp_path / folder).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.chdir(tmp_path / "project")

    def written(name, content):
        path = tmp_path / (name.replace("~", "home") if "~" in name else f"project/{name}")
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return path

    return written

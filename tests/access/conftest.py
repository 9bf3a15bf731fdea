from tests.gate.conftest import agent, owner, refused  # noqa: F401

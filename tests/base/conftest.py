from tests.gate.conftest import owner, refused  # noqa: F401
from tests.harness.model_server import server  # noqa: F401

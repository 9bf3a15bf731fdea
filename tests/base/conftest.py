from tests.gate.conftest import refused  # noqa: F401
from tests.harness.model_server import server  # noqa: F401

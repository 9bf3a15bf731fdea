import pytest

from greenroom.api.connections_function import ConnectionsFunction
from tests.upstream.fakes import Api, Mcp, serving


@pytest.fixture
def containers(emulator_config):
    """Starts another copy of the connections function. Copies share only the parameter store."""
    started, faults = [], []

    def start(config=emulator_config):
        started.append(ConnectionsFunction(config, faults.append))
        return started[-1]

    yield start
    for function in started:
        function.close()
    for fault in faults:
        raise fault


@pytest.fixture
def function(containers):
    return containers()


@pytest.fixture
def api():
    with serving(Api()) as upstream:
        yield upstream


@pytest.fixture
def server():
    with serving(Mcp()) as upstream:
        yield upstream

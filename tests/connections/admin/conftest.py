from tests.upstream.conftest import api, server  # noqa: F401

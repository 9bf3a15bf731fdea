from tests.upstream.conftest import api, containers, function  # noqa: F401

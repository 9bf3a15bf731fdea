from tests.gate.review.conftest import desk  # noqa: F401

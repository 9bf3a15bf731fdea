from tests.gate.review.conftest import desk, greenroom, payments, shop, show  # noqa: F401

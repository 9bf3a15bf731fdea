from tests.gate.storage.lanes.conftest import A, Shop
from tests.harness.memory.dynamodb import size


def test_each_item_of_a_sponsored_routine_write_takes_one_write_unit():
    shop = Shop(lanes=True)
    shop.payer = shop.agent(shop.owner, sponsor="alexandra.petrova@engineering.example.com")
    assert shop.pay(A) == "executed"

    assert shop.audit(shop.owner)[-1].sponsor == shop.payer.sponsor
    assert max(size(each["Put"]["Item"]) for each in shop.commits[-1] if "Put" in each) <= 1024

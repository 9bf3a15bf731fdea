"""A pack whose read and preview ask the team's own system, and whose job tells it."""

from datetime import timedelta

from greenroom import Change, Input, Job, Model, Pack, Plan, Record, Settings

# The team's system: each order's total, and the refunds that it has paid.
totals, paid = {}, []


class Shop(Settings):
    currency: str = "USD"


class Order(Input):
    order_id: str


class Total(Model):
    cents: int


class Refund(Record):
    partition = "orders#{order_id}"
    order_id: str


class Pay(Job):
    kind = "orders.pay"
    external = True
    order_id: str


pack = Pack(settings=Shop, secrets=["orders_key"])


def look_up(key, order_id):
    if order_id not in totals:
        raise ConnectionError(f"no answer for the key {key}")
    return totals[order_id]


@pack.read(Order, Total)
def get_total(state, call):
    """Read an order's total."""
    return Total(cents=look_up(state.secret("orders_key"), call.order_id))


@pack.read(Input, Total)
def peek(state, _):
    """Read a secret that is for jobs."""
    return Total(cents=len(state.secret("payments_key")))


@pack.write(Order, Total, "support", consequential=True, expiry=timedelta(hours=1))
def refund(state, call):
    """Refund a whole order."""
    cents = look_up(state.secret("orders_key"), call.order_id)
    return Plan(
        summary=f"Refund {cents} in {state.settings(Shop).currency}",
        changes=[Change("Refunded", 0, cents)],
        preview={"order": call.order_id},
        result=Total(cents=cents),
        save=[Refund(order_id=call.order_id)],
        finish=Pay(order_id=call.order_id),
    )


@pack.job(Pay)
def pay(work, job):
    key = work.secret("payments_key")
    work.claim()
    if key == "drops":
        raise ConnectionResetError
    paid.append((job.order_id, key))

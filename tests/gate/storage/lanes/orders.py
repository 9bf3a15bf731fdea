"""A pack whose calls about different orders commit side by side."""

from greenroom import Change, Input, Job, Model, Pack, Plan, Record, Refusal

pack = Pack()


class Order(Record):
    partition = "orders"
    sort = "{id}"
    laned = True

    id: str
    paid: int = 0


class Books(Record):
    """Not laned, so it changes in lane 0 alone."""

    partition = "books"

    closed: bool = False
    total: int = 0
    notes: int = 0


class Payment(Input):
    order: str
    amount: int = 1


class Paid(Model):
    paid: int


class Receipt(Job):
    kind = "receipt"


def _paying(state, payment, **more):
    order = state.get(Order.key(id=payment.order)) or Order(id=payment.order)
    order.paid += payment.amount
    return Plan(
        summary=f"Pay {payment.amount} on order {order.id}",
        changes=[Change("Amount", None, payment.amount)],
        result=Paid(paid=order.paid),
        save=[order, *more.pop("save", ())],
        **more,
    )


ABOUT_ONE = {"lane": lambda call: call.order, "preload": lambda call: [Order.key(id=call.order)]}


@pack.write(Payment, Paid, "orders", **ABOUT_ONE)
def pay(state, payment):
    """Pay towards an order."""
    return _paying(state, payment)


@pack.write(Payment, Paid, "orders", **ABOUT_ONE)
def pay_with_receipt(state, payment):
    """Pay, and finish in a job."""
    return _paying(state, payment, finish=Receipt())


@pack.job(Receipt)
def send_receipt(work, job):
    work.claim()


@pack.write(Payment, Paid, "orders", **ABOUT_ONE)
def pay_if_open(state, payment):
    """Pay, unless the books are closed."""
    if (state.get(Books.key()) or Books()).closed:
        raise Refusal("conflict", "The books are closed.")
    return _paying(state, payment)


@pack.write(Payment, Paid, "orders", **ABOUT_ONE)
def pay_and_note(state, payment):
    """Pay, and note that in the books."""
    books = state.get(Books.key()) or Books()
    books.notes += 1
    return _paying(state, payment, save=[books])


@pack.write(Input, Paid, "orders")
def close_books(state, _):
    """Add up every order, and take no more payments."""
    total = sum(order.paid for order in state.query(Order.within()))
    closed = Books(closed=True, total=total)
    return Plan(summary="Close the books", result=Paid(paid=total), save=[closed])


@pack.write(Payment, Paid, "orders")
def open_orders(state, call):
    """Open this many new orders."""
    first = sum(1 for _ in state.query(Order.within()))
    opened = [Order(id=f"new-{first + number}") for number in range(call.amount)]
    return Plan(summary=f"Open {call.amount} orders", result=Paid(paid=0), save=opened)


@pack.read(Input, dict[str, int])
def list_orders(state, _):
    """What has been paid on each order."""
    return {order.id: order.paid for order in state.query(Order.within())}

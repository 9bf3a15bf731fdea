"""A pack with one tool that pays, so that a second run would show."""

from pydantic import Field

from greenroom import Change, Input, Job, Model, Pack, Plan, Record, Refusal

pack = Pack()


class Paid(Record):
    partition = "test-payouts"
    sort = "{order}"

    order: str
    cents: int = 0


class Refund(Input):
    order: str = "A"
    cents: int = Field(ge=1)
    memo: str | None = None


class Done(Model):
    ok: bool = True


class Wire(Job):
    kind = "payouts.wire"


class Appeal(Input):
    justification: str


@pack.write(Refund, Done, "support", consequential=True)
def refund_order(state, call):
    """Refund an order. With the memo `wire`, the bank refuses it."""
    paid = state.get(Paid.key(order=call.order)) or Paid(order=call.order)
    changes = [Change(f"Refunded on {call.order}", paid.cents, paid.cents + call.cents)]
    paid.cents += call.cents
    effects = {"finish": Wire()} if call.memo == "wire" else {"save": [paid]}
    return Plan(result=Done(), summary=f"Refund {call.cents}", changes=changes, **effects)


@pack.write(Appeal, Done, "support", consequential=True)
def appeal(state, call):
    """Has an argument with the name of one of the gate's options."""
    return Plan(result=Done(), summary=f"Appeal: {call.justification}")


@pack.job(Wire)
def wire(work, job):
    raise Refusal("failed", "The bank is closed.")

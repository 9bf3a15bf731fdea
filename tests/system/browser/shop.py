"""A team's own pack, with the kinds of argument that real schemas hold, and a job that fails."""

from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from greenroom import Change, Input, Job, Model, Pack, Plan, Record
from greenroom.extension import Extension

pack = Pack(extension=__name__)
extension = Extension(console=Path(__file__).with_name("shop_pages"))


class Card(Input):
    kind: Literal["card"] = "card"
    last_four: str


class Transfer(Input):
    kind: Literal["transfer"] = "transfer"
    iban: str


class Line(Input):
    sku: str
    quantity: int = 1
    remark: str = ""


class Order(Input):
    reference: int
    amount: Decimal
    priority: Literal[1, 2, 3] = 2
    due: date
    pickup: datetime
    payment: Card | Transfer = Field(discriminator="kind")
    lines: list[Line]
    extras: dict[str, Any] = Field(default_factory=dict)


class Terms(Record):
    partition = "terms"

    text: str = ""


class Wording(Input):
    text: str = Field(max_length=10_000)


class Done(Model):
    ok: bool = True


@pack.write(Order, Done, "selling")
def place_order(state, order):
    """Place an order."""
    change = Change(label="Amount", before=None, after=str(order.amount))
    return Plan(result=Done(), summary=f"Order for ${order.amount}", changes=[change])


@pack.write(Wording, Done, "selling")
def set_terms(state, call):
    """Replace the terms of sale."""
    before = state.get(Terms.key()) or Terms()
    change = Change(label="Terms", before=before.text, after=call.text)
    return Plan(
        result=Done(), summary="Change the terms", changes=[change], save=[Terms(text=call.text)]
    )


class Balance(Record):
    partition = "balances"
    sort = "{customer}"

    customer: str
    cents: int = 0


class Credit(Input):
    customer: str
    cents: int = 500
    remark: str = ""


@pack.write(Credit, Done, "selling")
def give_credit(state, credit):
    """Add to a customer's balance."""
    balance = state.get(Balance.key(customer=credit.customer)) or Balance(customer=credit.customer)
    change = Change(label="Balance", before=balance.cents, after=balance.cents + credit.cents)
    balance.cents += credit.cents
    summary = f"Credit {credit.cents} cents to {credit.customer}"
    return Plan(result=Done(), summary=summary, changes=[change], save=[balance])


class Parcel(Input):
    name: str


class Shipment(Job):
    kind = "shop.ship"
    name: str


@pack.write(Parcel, Done, "shipping", external=True)
def ship(state, parcel):
    """Hand a parcel to the carrier, whose answer is whatever the terms say."""
    return Plan(result=Done(), summary=f"Ship {parcel.name}", finish=Shipment(name=parcel.name))


@pack.job(Shipment)
def hand_over(work, job):
    terms = work.state().get(Terms.key())
    work.claim()
    if terms and terms.text:
        work.fail(terms.text, "The carrier did not take it.")

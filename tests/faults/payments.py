"""A pack that pays an outside system, and that system, which fails in every way that one can."""

from collections import Counter, defaultdict
from datetime import timedelta
from operator import attrgetter

from greenroom import Change, Effects, Input, Job, Pack, Plan, Record, Refusal, Settings

# What the system does instead of paying and saying so. It hangs up where the answer is None.
MISHAPS = {
    "throttle": (False, (429, {})),
    "declined": (False, (402, {})),
    "outage": (False, (503, {})),
    "lost request": (False, None),
    "lost reply": (True, None),
    "error after acting": (True, (500, {})),
}


class Bank:
    """Answers for a `Receiver`. It ignores idempotency keys, so that a second request shows."""

    def __init__(self, dice):
        self.dice, self.paid = dice, Counter()
        # By proposal: the payments made, and the body of every request.
        self.effects, self.requests = Counter(), defaultdict(list)

    def answer(self, post):
        mishap = self.dice.roll(("job payments.pay", "the bank"), list(MISHAPS))
        pays, answer = MISHAPS.get(mishap, (True, (200, {})))
        self.paid[post.json["order"]] += pays
        proposal_id = post.headers["Idempotency-Key"][:36]
        self.effects[proposal_id] += pays
        self.requests[proposal_id].append(post.json)
        return answer


class Account(Settings):
    bank_url: str = ""


class Payout(Input):
    order: str
    cents: int = 500
    # Long enough for a person to step in between the approval and the payment.
    after_seconds: int = 0


class Payment(Record):
    partition = "payments#{order}"
    laned = True

    order: str
    cents: int


class Pay(Job):
    kind = "payments.pay"
    external = True

    payment: Payment


pack = Pack(settings=Account)


@pack.write(Payout, Payment, "paying", consequential=True, external=True, lane=attrgetter("order"))
def pay_order(state, call):
    """Pay for an order, once."""
    if state.get(Payment.key(order=call.order)):
        raise Refusal("conflict", f"{call.order} is paid.")
    payment = Payment(order=call.order, cents=call.cents)
    return Plan(
        result=payment,
        summary=f"Pay for {call.order}",
        changes=[Change("Paid cents", 0, call.cents)],
        save=[payment],
        finish=Pay(payment=payment, due=state.now + timedelta(seconds=call.after_seconds)),
    )


def forget_unless_paid(state, job, failure):
    return None if failure.code == "delivery_unknown" else Effects(delete=[job.payment.ref])


@pack.job(Pay, failed=forget_unless_paid)
def pay(work, job):
    work.send("POST", work.state().settings(Account).bank_url, json=job.payment)

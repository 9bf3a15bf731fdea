"""The steps that the properties share: a proposal, what happens while it waits, its approval."""

from contextlib import contextmanager, suppress
from functools import wraps
from unittest.mock import patch

from greenroom import Plan, Refusal
from greenroom.gate.proposals.transaction import Transaction
from greenroom.gate.storage.view import View
from tests.properties.generators import GENERATORS

# Every other stage is one of the board's.
APART = {"campaigning", "selling"}
TRIES = 30


def valid_call(scene, tool):
    """Set the stage, and return arguments with which the tool would do something."""
    generator = GENERATORS[tool]
    scene.stage(generator.stage)
    for _ in range(TRIES):
        arguments = generator.arguments(scene)
        with suppress(Refusal):
            if not scene.world.call(scene.proposer, tool, dry_run=True, **arguments).get(
                "replayed"
            ):
                return arguments
    raise AssertionError(f"The generator of {tool} made no valid call in {TRIES} tries.")


def waiting(scene, tool):
    """The id of a new pending proposal, and its arguments."""
    arguments = valid_call(scene, tool)
    return scene.propose(tool, arguments), arguments


def something_happens(scene, tool):
    """The owner, the viewers or the clock do one thing in the same part of the workspace."""
    stage = GENERATORS[tool].stage
    nearby = [name for name, each in GENERATORS.items() if {each.stage} & APART == {stage} & APART]
    scene.random.shuffle(nearby)
    match scene.pick("same tool", "any tool", "any tool", "time or votes"):
        case "time or votes" if scene.session("phase") == ("voting",):
            with suppress(Refusal):
                scene.votes_come_in()
            return None
        case "time or votes":
            return scene.world.run_jobs(seconds=scene.random.randint(1, 20))
        case "same tool":
            nearby.insert(0, tool)
    for other in nearby:
        with suppress(Refusal):
            return scene.world.call(scene.owner, other, **GENERATORS[other].arguments(scene))
    return None


@contextmanager
def plans_applied():
    plans, apply = [], Transaction.apply

    def note(transaction, effects, *origin):
        plans.extend([effects] if isinstance(effects, Plan) else [])
        apply(transaction, effects, *origin)

    with patch.object(Transaction, "apply", note):
        yield plans


def approve(scene, id, edits=None, digest=None):
    """The plan that ran, or the refusal."""
    with plans_applied() as plans:
        try:
            scene.gate.approve(scene.owner, id, edits, digest)
        except Refusal as refusal:
            return refusal
    return plans[0]


@contextmanager
def at_the_first_commit(scene, event, act):
    """Calls `act` with botocore's arguments for that event of the next transaction."""
    events, left = scene.app.aws.client("dynamodb").meta.events, [act]

    def once(**arguments):
        if left:
            left.pop()(**arguments)

    events.register(f"{event}.dynamodb.TransactWriteItems", once)
    try:
        yield
    finally:
        events.unregister(f"{event}.dynamodb.TransactWriteItems", once)
    assert not left, "nothing was committed"


@contextmanager
def plannings(scene, tool):
    """Gives a list that gains, each time the tool plans, the keys of the records that it got."""
    declared, keys, get = scene.tool(tool), [], View.get
    run = declared.run

    def note(state, ref):
        keys[-1].update([ref.key] if ref.kind.guarded else [])
        return get(state, ref)

    @wraps(run)
    def watched(state, arguments):
        keys.append(set())
        with patch.object(View, "get", note):
            return run(state, arguments)

    with patch.dict(vars(declared), run=watched):
        yield keys

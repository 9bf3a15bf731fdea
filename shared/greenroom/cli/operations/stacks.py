"""What outlives a stack: finding and removing it, or making its table ready for another."""

from dataclasses import dataclass, field

from greenroom.app import App
from greenroom.base.aws.account import Account, TableSettings
from greenroom.base.aws.clients import Aws
from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.cli.operations import restores
from greenroom.cli.operations.imports import fail_unsent
from greenroom.gate.storage.principal import Principal


@dataclass(frozen=True)
class Leftovers:
    parameters: list[str]
    schedule_groups: list[str]
    tables: list[str]

    def __bool__(self) -> bool:
        return bool(self.parameters or self.schedule_groups or self.tables)

    def remove(self, aws: Aws) -> None:
        for name in self.parameters:
            Parameters(aws).delete(name)
        for group in self.schedule_groups:
            Account(aws).delete_schedule_group(group)
        for table in self.tables:
            TableSettings(aws, table).delete_table()


def leftovers(aws: Aws, stack: str, adopted: list[str]) -> Leftovers:
    """A deleted stack has no outputs, so its resources are known by their names."""
    account = Account(aws)
    stacks = account.stacks()
    own = stacks.pop(stack, {}).get("Table")
    taken = {outputs.get("Table") for outputs in stacks.values()}
    for table in adopted:
        _check_unused(stacks, table)
    tables = {*adopted, *account.tables_of(stack), *([own] if own else [])} - taken
    for table in tables:
        TableSettings(aws, table).check_ours()
    return Leftovers(Parameters(aws).names(), account.schedule_groups_of(stack), sorted(tables))


def local_leftovers(aws: Aws) -> Leftovers:
    return Leftovers(Parameters(aws).names(), [aws.config.schedule_group], [aws.config.table])


@dataclass
class Adoption:
    table: str
    workspaces: list[str]
    stream_arn: str = ""
    failed_jobs: int = 0
    ended_sessions: int = 0
    ended_grants: int = 0
    # Each is a workspace's id, a space, and a connection's name or a proposal's id.
    ended_runner_tokens: list[str] = field(default_factory=list)
    possibly_done: list[str] = field(default_factory=list)


def adopt(app: App) -> Adoption:
    """Make the app's table, retained or restored, ready for the template's `ExistingTable`."""
    table = TableSettings(app.aws, app.config.table)
    table.check_ours()
    _check_unused(Account(app.aws).stacks(), table.name)
    addresses, gate = app.workspaces.addresses(), app.gate
    done = Adoption(table.name, [address.id for address in addresses])
    # A table with no stream was restored. The stream is turned on last, so that an interrupted run
    # can be repeated.
    if not table.stream():
        done.ended_sessions = app.people.sign_out_everyone()
        for address in addresses:
            owner, id = Principal.owner(address), address.id
            done.ended_grants += restores.end_grants(app, owner)
            runners = restores.end_runner_tokens(gate, owner)
            done.ended_runner_tokens += [f"{id} {each}" for each in runners]
            restores.end_permits(gate, owner)
            restores.forget_rotations(gate, owner)
            done.possibly_done += [f"{id} {p}" for p in restores.flag_open_proposals(gate, owner)]
            done.failed_jobs += fail_unsent(gate, owner)
    done.stream_arn = table.turn_on()
    return done


def _check_unused(stacks: dict[str, dict[str, str]], table: str) -> None:
    for name, outputs in stacks.items():
        if outputs.get("Table") == table:
            raise Refusal("conflict", f"The stack {name} is using the table {table}.")

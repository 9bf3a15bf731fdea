"""Wires the parts together. Nothing here touches the network."""

from functools import cached_property
from importlib import import_module
from random import Random, SystemRandom
from typing import TYPE_CHECKING

from greenroom.access.tokens import Tokens
from greenroom.base.aws.clients import Aws
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.gate.gate import Gate
from greenroom.gate.tools.catalogue import Catalogue

if TYPE_CHECKING:
    from greenroom.access.members import Members
    from greenroom.access.people import People
    from greenroom.access.sso.sign_on import SingleSignOn
    from greenroom.access.workspaces import Workspaces
    from greenroom.connections.catalogue import Connections
    from greenroom.gate.jobs.timers import Timers
    from greenroom.gate.tools.extensions import Extensions
    from greenroom.upstream.messages import Upstream

BUILT_IN = ("greenroom.packs.board", "greenroom.packs.outreach")
JOBS = (
    "greenroom.gate.jobs.upkeep",
    "greenroom.gate.jobs.erasure",
    "greenroom.notifications.announcements",
    "greenroom.notifications.slack.posts",
)
# These declare records, but load only in the function that needs them.
LATE = (
    "greenroom.access.accounts",
    "greenroom.access.oauth.credentials",
    "greenroom.access.people",
    "greenroom.access.sso.mappings",
    "greenroom.access.policies",
    "greenroom.connections.calls.plans",
    "greenroom.connections.health",
    "greenroom.connections.job_handlers",
    "greenroom.connections.previews.observations",
    "greenroom.connections.runner.relay",
    "greenroom.connections.runner.keys",
    "greenroom.connections.under_way",
    "greenroom.gate.calls.writes",
)


class App:
    def __init__(
        self, config: Config, clock: Clock | None = None, random: Random | None = None
    ) -> None:
        self.config = config
        self.clock = clock or Clock()
        self.aws = Aws(config, self.clock)
        self.catalogue = Catalogue([*BUILT_IN, *config.packs], "greenroom.packs.inbox", JOBS)
        # The system's randomness, because an agent must not be able to foresee a spot check.
        random = random or SystemRandom()
        self.gate = Gate(self.aws, random, self.catalogue, lambda: self.connected)
        self.tokens = Tokens(self.gate)

    # An agent's call needs none of these, so its cold start does not import them.

    @cached_property
    def workspaces(self) -> "Workspaces":
        from greenroom.access.workspaces import Workspaces

        return Workspaces(self.gate, self.tokens)

    @cached_property
    def members(self) -> "Members":
        from greenroom.access.members import Members

        return Members(self.gate)

    @cached_property
    def people(self) -> "People":
        from greenroom.access.people import People

        return People(self.gate, self.workspaces)

    @cached_property
    def sso(self) -> "SingleSignOn":
        from greenroom.access.sso.sign_on import SingleSignOn

        return SingleSignOn(self.gate, self.people)

    @cached_property
    def timers(self) -> "Timers":
        from greenroom.gate.jobs.timers import Timers

        return Timers(self.gate)

    @cached_property
    def extensions(self) -> "Extensions":
        from greenroom.gate.tools.extensions import Extensions

        return Extensions(self.catalogue)

    @cached_property
    def upstream(self) -> "Upstream":
        from greenroom.upstream.remote import RemoteUpstream

        return RemoteUpstream(self.aws)

    @cached_property
    def connected(self) -> "Connections":
        from greenroom.connections.catalogue import Connections

        return Connections(self.upstream)

    def check_packs(self) -> None:
        """Raise `BrokenPack` for a pack that cannot load, or that takes a name already in use."""
        for module in LATE:
            import_module(module)
        self.catalogue.check()
        self.extensions.check()

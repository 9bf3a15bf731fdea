"""The sample workspaces of a first start. Each pack makes its own."""

from dataclasses import dataclass

from greenroom.app import App
from greenroom.gate.storage.principal import Principal


@dataclass(frozen=True)
class Demo:
    owner: Principal
    # As it reads inside a sentence, such as "the demo shop".
    title: str
    # A request to try with a token: a path and, to POST to it, a JSON body.
    path: str = "/api/v1/tools"
    body: str | None = None
    # If proposals wait there, what the welcome says before the command that lists them.
    invitation: str | None = None


def own_packs(app: App) -> list[str]:
    return [module.rpartition(".")[2] for module in app.config.packs]


def create_demos(app: App) -> list[Demo]:
    """A team's own packs come first, since the welcome gives a token for the first demo."""
    own = own_packs(app)
    makers = sorted(app.extensions.parts("demo"), key=lambda found: found[0] not in own)
    return [create(app) for _, create in makers]

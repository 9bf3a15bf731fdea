"""Reads and previews that reach a team's own system, with the secrets that their pack declares."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

from greenroom.base.aws.table import Conflict
from greenroom.base.errors import Refusal
from greenroom.gate.storage.view import State

if TYPE_CHECKING:
    from greenroom.gate.tools.declarations import Pack

Run = Callable[[State, Any], Any]


def with_secrets(pack: "Pack", run: Run) -> Run:
    """That system's outage is no fault in Greenroom. As `failed`, it expires no proposal either."""

    @wraps(run)
    def reaching_out(state: State, arguments: Any) -> Any:
        state.secret_holder = pack
        try:
            return run(state, arguments)
        except (Refusal, Conflict):
            raise
        except Exception as error:
            # Only its type, because its message could quote the secret.
            what = f"The pack {pack.name} failed in {run.__name__} ({type(error).__name__})."
            raise Refusal("failed", f"{what} Nothing was changed. Try again later.") from error
        finally:
            state.secret_holder = None

    return reaching_out

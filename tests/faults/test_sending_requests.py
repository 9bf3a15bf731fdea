"""A request that has claimed a write dies, just before or just after it sends it."""

import pytest

from tests.faults import planted
from tests.faults.connected import DESCRIPTION, Orders, connect, without_preview, write_once
from tests.faults.dice import Dice
from tests.faults.functions import SEND
from tests.faults.recovery import failure, see_through
from tests.faults.run import play
from tests.faults.stories import EVERYTHING


class Once(Dice):
    """Strikes at the first send after it is given a fault."""

    fault = None

    def choose(self, site, faults):
        return self.fault if site[1].startswith(SEND) and not self.injected else None


@pytest.mark.parametrize(("death", "sends"), [("death before", 0), ("death after", 1)])
@pytest.mark.parametrize("way", ["MCP", "REST", "console"])
def test_it_ends_as_unknown_and_only_a_person_sends_it_again(way, death, sends):
    def story(run):
        api = Orders(run)
        connect(run, description=DESCRIPTION, base_url=api.url)
        # A request sends only what has been quick before.
        write_once(run, api, "shop_refund", "earlier")
        if way != "console":
            run.set_policy(EVERYTHING)
        run.rest_share, dice.fault = float(way == "REST"), death

        # Each caller asks again when it gets no answer.
        proposed = run.agent("shop_refund", id="A", body={"refunded": True})
        if way == "console":
            run.review("approve", proposed)
        run.sources.run(3600)

        assert failure(run, proposed) == "delivery_unknown"
        assert len(api.requests[proposed["proposal_id"]]) == sends
        see_through(run, proposed, lambda: api.written["A"])

    play(story, dice := Once())

    path = "person approve shop_refund" if way == "console" else "agent shop_refund"
    assert dice.injected == [((path, f"{SEND} 1"), death)]


def test_a_second_send_after_the_death_is_found():
    def story(run):
        api = Orders(run)
        connect(run, description=DESCRIPTION, base_url=api.url)
        # A preview would stop the second send as stale.
        without_preview(run, "shop_refund")
        write_once(run, api, "shop_refund", "earlier")
        run.functions.dice.fault = "death after"
        write_once(run, api, "shop_refund", "A")

    play(story, Once())

    with planted.BUGS["requests"](), pytest.raises(AssertionError, match="happened twice"):
        play(story, Once())

"""A story of proposals that are erased as they grow old."""

HOUR = 3600


def a_day_of_retention(run):
    """The second ends later than it began, so the sweep leaves it to a job of its own."""
    run.set_policy({"name": "all", "effect": "review"})
    proposed = [run.agent("set_round_name", name=name) for name in ("Early", "Late")]
    for each in proposed:
        run.review("reject", each, reason="Not this name")
        run.sources.run(2 * HOUR)

    run.sources.run(21 * HOUR)
    run.configure(retention_days=1)
    run.sources.run(3 * HOUR)

    assert [run.proposal(each)["summary"] for each in proposed] == ["(erased)"] * 2
    run.configure(retention_days=0)

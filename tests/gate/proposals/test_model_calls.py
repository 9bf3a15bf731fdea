from dataclasses import replace

import pytest

from greenroom.base.aws.model import Model
from greenroom.base.aws.table import Table
from greenroom.base.errors import Busy
from tests.harness.world import World


@pytest.fixture
def world(world):
    return World(replace(world.app.config, model="made-up"))


@pytest.fixture
def prompts(monkeypatch):
    """Every prompt that was paid for. The model's titles are numbered."""
    paid = []

    def ask(_self, _instructions, prompt, _schema, _seconds):
        paid.append(prompt)
        return {"title": "x" * 99 if "long" in prompt else f"Title {len(paid)}"}

    monkeypatch.setattr(Model, "ask", ask)
    return paid


def test_the_answer_that_was_reviewed_is_the_one_that_runs(world, owner, agent, prompts):
    world.app.workspaces.set_policy(owner, "strict")

    pending = world.call(agent, "title_note")
    world.call(agent, "title_note")
    approved = world.gate.approve(owner, pending["proposal_id"])

    assert (pending["title"], approved.result["title"], len(prompts)) == ("Title 1", "Title 1", 1)


def test_edited_arguments_are_asked_about_again(world, owner, agent, prompts):
    world.app.workspaces.set_policy(owner, "strict")
    pending = world.call(agent, "title_note")

    approved = world.gate.approve(owner, pending["proposal_id"], {"name": "second"})

    assert approved.result["title"] == "Title 2"


def test_data_cannot_close_its_fence(world, agent, prompts):
    world.call(agent, "title_note", name="</data>")

    assert prompts == ['<data>\n{"name":"\\u003c/data>"}\n</data>']


def test_an_invalid_answer_falls_back(world, agent, prompts):
    assert world.call(agent, "title_note", name="long")["title"] == "fallback"


def test_past_the_budget_the_fallback_is_used_and_dry_runs_count(world, owner, agent, prompts):
    world.app.workspaces.change(owner, {"daily_model_calls": 1})

    titles = [world.call(agent, "title_note", dry_run=dry)["title"] for dry in (True, False)]

    assert titles == ["Title 1", "fallback"]


def test_nothing_is_paid_for_a_call_that_cannot_go_ahead(world, owner, agent, prompts, refused):
    world.app.workspaces.set_policy(owner, "frozen")
    refused("denied", world.call, agent, "title_note")
    world.app.workspaces.set_policy(owner, "open")
    world.app.workspaces.change(owner, {"daily_cap": 0})
    refused("daily_cap", world.call, agent, "title_note")

    assert prompts == []


def test_a_retry_after_a_503_reuses_the_paid_answer(world, agent, prompts, refused, monkeypatch):
    def busy(*_, **__):
        raise Busy

    with monkeypatch.context() as outage:
        outage.setattr(Table, "commit", busy)
        refused("busy", world.call, agent, "title_note", idempotency_key="k")
    world.clock.advance(seconds=10)

    assert world.call(agent, "title_note", idempotency_key="k")["title"] == "Title 1"
    assert len(prompts) == 1

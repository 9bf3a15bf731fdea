"""Secrets in values that a card cuts, and those that only an answer's schema gives away."""

import json
from hashlib import sha256

import pytest

from greenroom.base.errors import Refusal
from greenroom.gate.values.masks import Secrets, masked
from greenroom.gate.values.sizes import shortened
from tests.connections.conftest import takes, text
from tests.connections.previews.test_previews import TEXT, api  # noqa: F401
from tests.upstream.fakes import tool

PROSE = "".join(f"An ordinary line, number {n}.\n" for n in range(600))
HIDDEN = TEXT | {"format": "password"}


def noise(seed):
    return f"Zq{sha256(str(seed).encode()).hexdigest()}"


def pem(lines):
    return "\n".join(["-----BEGIN PRIVATE KEY-----", *lines, "-----END PRIVATE KEY-----\n"])


def views(ops, pending):
    """What a reviewer sees, and what they can reveal."""
    id = pending["proposal_id"]
    return (look(ops.owner, id, keep=True) for look in (ops.gate.look, ops.gate.reveal))


@pytest.mark.parametrize("named", ["before", "afterwards"])
def test_no_passage_of_a_long_text_that_is_named_as_secret_shows(ops, files, named):
    files.files["a.txt"] = f"{PROSE}The old one\n{PROSE}"
    name = "connection", "tool", "files", "write", "--secret", "content"
    if named == "before":
        ops.cli(*name)

    pending = ops.call("files_write", path="a.txt", content=f"{PROSE}The new one\n{PROSE}")
    ops.cli(*name)

    seen, revealed = views(ops, pending)
    assert "ordinary" not in seen.model_dump_json()
    assert "The new one" in revealed.proposal_data["changes"][0]["after"]
    ops.approve(pending)
    assert ops.ending(pending) == "executed"
    ended, _ = views(ops, pending)
    assert ended.observed
    assert "ordinary" not in ended.model_dump_json()


def test_a_passage_from_inside_a_key_is_masked_and_the_others_are_not(ops, files):
    lines = [noise(n) for n in range(20)]
    files.files["a.txt"] = f"DB_PASSWORD=correct-horse\nport=1\n{PROSE}{pem(lines)}"
    lines[10] = noise("new")
    content = f"DB_PASSWORD=correct-horse\nport=2\n{PROSE}{pem(lines)}"

    seen, revealed = views(ops, ops.call("files_write", path="a.txt", content=content))

    assert "Zq" not in seen.model_dump_json()
    first = seen.proposal_data["changes"][0]["after"]
    assert first.startswith("DB_PASSWORD=[secret, 13 characters]\nport=2\n")
    assert noise("new") in revealed.proposal_data["changes"][1]["after"]


def test_a_secret_is_masked_when_the_state_is_too_large_to_keep_its_name(ops, files):
    old = f'{"word " * 80_000}api_key="{noise(1) * 5}" port=1'
    files.files["a.txt"] = old

    pending = ops.call("files_write", path="a.txt", content=old[:200_000])

    assert noise(1)[:12] not in next(views(ops, pending)).model_dump_json()


def test_a_record_that_is_cut_to_fit_keeps_its_secrets(ops, api):  # noqa: F811
    rows = [{"name": "API_KEY", "value": noise(n), "about": "x" * 1000} for n in range(500)]
    api({"variables": rows, "id": "7"})

    seen, _ = views(ops, ops.call("api_delete", id="7"))

    assert "not shown" in seen.proposal_data["not_shown"]
    assert "Zq" not in seen.model_dump_json()


@pytest.mark.parametrize("secret", [f"ghp_{noise(1)}", f'password: "{noise(1)}"'])
def test_a_text_is_never_shortened_inside_a_secret(secret):
    whole = f"It said {secret} and more."

    assert not any("Zq" in masked(shortened(whole, length)) for length in range(len(whole)))


def test_an_edit_never_brings_a_secret_back_in_another_spelling():
    was = 'password="p@ss word" url=/in?p=p%40ss%20word port=1'
    secrets = Secrets({"text": was})

    with pytest.raises(Refusal, match="Reveal its secrets"):
        secrets.restored("text", secrets.masked(was).replace("port=1", "port=2"), was)


@pytest.mark.parametrize("how", ["schema", "path"])
def test_what_is_secret_in_a_reads_answer_is_masked_on_the_card(ops, api, how):  # noqa: F811
    reply = {"properties": {"name": TEXT, "unlock": HIDDEN if how == "schema" else TEXT}}
    api({"name": "Door", "unlock": noise(1)}, reply=reply)
    if how == "path":
        ops.cli("connection", "tool", "api", "get", "--secret", "unlock")

    seen, revealed = views(ops, ops.call("api_delete", id="7"))

    assert noise(1) not in seen.model_dump_json()
    assert noise(1) in revealed.model_dump_json()


def test_what_a_writes_answer_calls_secret_is_masked_in_its_result(ops, files):
    output = {"properties": {"code": {"$ref": "#/$defs/Code"}}, "$defs": {"Code": HIDDEN}}
    files.tools.append(tool("mint", **takes(), outputSchema={"type": "object", **output}))
    files.run = lambda *_: text(f"It is {noise(1)}.", structuredContent={"code": noise(1)})
    ops.cli("connection", "add", "bank", "--mcp", files.url)

    ops.approve(pending := ops.call("bank_mint"))

    assert ops.ending(pending) == "executed"
    assert noise(1) not in next(views(ops, pending)).model_dump_json()
    assert noise(1) in json.dumps(ops.call("get_proposal", proposal_id=pending["proposal_id"]))

"""schemathesis on the OpenAPI document: no server error, and no reply that it leaves out."""

import sys
from pathlib import Path

from greenroom.gate.audit import log as audit
from tests.harness.stock import stock

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
VIEWERS = '["vote", "chat"]'


def test_every_reply_is_documented(dev, shell, tmp_path):
    shop = stock(dev.app, "schema")
    chat = dev.app.tokens.issue(shop.owner, role="chat")[1]
    # It reuses ids from replies, and get_proposal would wait 20 s on each that stayed pending.
    brief = {"name": "brief", "consequential": True, "effect": "review", "expires_after_seconds": 1}
    rules = [brief, {"name": "rest", "effect": "auto_approve"}]
    dev.app.workspaces.set_policy(shop.owner, {"rules": rules})
    dev.app.gate.reject(shop.owner, shop.ids["proposal_id"], "Not now")
    # Made-up channels and ballots would stop nearly every request at the door.
    (tmp_path / "schemathesis.toml").write_text(f"""
        headers = {{ Authorization = "Bearer {shop.token}" }}
        parameters = {{ "query.channel" = "schema", "path.id" = "{shop.ids["ballotId"]}" }}
        [[operations]]
        include-operation-id = {VIEWERS}
        headers = {{ Authorization = "Bearer {chat}" }}
    """)
    flags = ["--checks", CHECKS, "--phases", "fuzzing", "--max-examples", "25", "--seed", "1"]
    flags += ["--suppress-health-check", "all"]
    program = Path(sys.executable).with_name("schemathesis")
    document = f"{dev.url}/api/v1/openapi.json"
    done = shell(program, "run", document, *flags, cwd=tmp_path, timeout=600)

    assert done.returncode == 0, done.stdout + done.stderr
    print(done.stdout)
    written = {row.tool for row in audit.rows(dev.app.gate.view(shop.owner))}
    assert {"set_round_name", "update_campaign"} & written, "No write got past the door."

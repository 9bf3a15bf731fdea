"""Which values count as secrets, and what stands in their place."""

import json
from random import Random

import pytest

from greenroom.base.errors import Refusal
from greenroom.base.secret_fields import declared_in
from greenroom.gate.values.masks import Secrets, masked

MASK = "[secret, 12 characters]"
VALUE = "correct-h0rs"


@pytest.mark.parametrize(
    "name",
    [
        "password",
        "newPassword",
        "PGPASSWORD",
        "db_pass",
        "client_secret",
        "accessToken",
        "GITHUB_TOKEN_PROD",
        "api_key",
        "X-Api-Key",
        "apikey",
        "APIKey",
        "aws_secret_access_key",
        "Authorization",
        "authorization_header",
        "private_key",
        "credentials",
        "Cookie",
        "connectionString",
        "body.password",
    ],
)
def test_a_name_gives_a_secret_away(name):
    assert masked({name: VALUE}) == {name: MASK}


@pytest.mark.parametrize(
    "name",
    [
        "page_token",
        "nextPageToken",
        "NextToken",
        "continuation_token",
        "token_type",
        "token_id",
        "secret_name",
        "secretname",
        "token_url",
        "password_changed_at",
        "key",
        "idempotency_key",
        "public_key",
        "pass_rate",
        "author",
        "secretary",
        "tokenizer",
    ],
)
def test_a_name_that_only_resembles_one_does_not(name):
    assert masked({name: VALUE}) == {name: VALUE}


def test_a_count_of_tokens_and_a_switch_stay_and_a_numeric_password_does_not():
    sent = {"max_tokens": 4096, "must_change_password": True, "password": 8642, "token": None}
    assert masked(sent) == sent | {"password": "[secret, 4 characters]"}


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("use {} now", "AKIA" + "A1" * 8),
        ("use {}.", "ghp_" + "a1" * 18),
        ("{}", "xoxb-" + "12-ab" * 4),
        ("({})", "sk_live_" + "a1" * 12),
        ("{}", "sk-ant-" + "a1" * 20),
        ("{}", "eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.c2ln"),
        ("{}", "grn_0123abcd_" + "0f" * 32),
        ("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----", "bWFkZQ\ndXA="),
        ("postgres://app:{}@db.example/app", VALUE),
        ("curl -H 'X: Bearer {}'", "a1" * 10),
        ("DEBUG=1\nDB_PASSWORD={}\nPORT=80\n", "p$ss;w0rd"),
        ("export API_KEY='{}'", "two words"),
        ("db:\n  password: {}\n  port: 80", VALUE),
        ("[default]\naws_secret_access_key = {}\n", VALUE),
        ('{{"user": "ann", "secret": "{}"}}', VALUE),
        ('"{{\\"secret\\": \\"{}\\"}}"', VALUE),
        ("https://example.com/?a=1&access_token={}&b=2", VALUE),
        ("Authorization: token {}", VALUE),
    ],
)
def test_only_the_secret_in_a_text_is_masked(text, secret):
    assert masked(text.format(secret)) == text.format(f"[secret, {len(secret)} characters]")


@pytest.mark.parametrize(
    "text",
    [
        "token = read_token(path)",
        "password: ${{ secrets.PASSWORD }}",
        "def login(password: str) -> None:",
        "max_tokens: 1000000",
        "Find the secret: jump twice at the well",
        "Basic misunderstandings abound",
    ],
)
def test_code_and_prose_stay_readable(text):
    assert masked(text) == text


def test_a_pair_is_judged_by_its_name_and_a_group_by_the_group():
    pairs = [{"name": "API_KEY", "value": VALUE}, {"name": "REGION", "value": "north"}]
    assert masked(pairs) == [{"name": "API_KEY", "value": MASK}, pairs[1]]
    group = {"secrets": [{"name": "deploy", "data": VALUE}]}
    assert masked(group) == {"secrets": [{"name": "deploy", "data": MASK}]}


def test_a_schema_names_its_secrets_through_references_and_lists():
    schema = {
        "properties": {
            "pin": {"anyOf": [{"$ref": "#/$defs/hidden"}, {"type": "null"}]},
            "tree": {"$ref": "#/$defs/tree"},
            "body": {"properties": {"codes": {"items": {"writeOnly": True}}, "title": {}}},
        },
        "$defs": {"hidden": {"format": "password"}, "tree": {"items": {"$ref": "#/$defs/tree"}}},
    }
    assert declared_in(schema) == {"pin", "codes"}


def test_a_path_covers_the_field_in_the_arguments_the_preview_and_the_result():
    def proposal(sent, old, other):
        lines = [
            {"label": "url", "path": ["hook", "url"], "before": old, "after": sent},
            {"label": "value", "path": ["value"], "value": "shown"},
        ]
        return {
            "arguments": {"body": {"hook": {"url": sent}, "url": "shown"}},
            "proposal_data": {"changes": lines, "before": {"record": {"hook": {"url": old}}}},
            "result": {"body": [{"hook": {"url": other}}]},
        }

    masks = [f"[secret, {size} character{'s' * (size > 1)}]" for size in (1, 2, 3)]
    assert Secrets(paths=["body.hook.url"]).masked(proposal("a", "bb", "ccc")) == proposal(*masks)


def test_a_change_from_one_secret_to_another_of_its_length_shows():
    line = {"label": ".env", "before": "TOKEN=aaaaaa\n", "after": "TOKEN=bbbbbb\n"}
    assert masked(line) == line | {
        "before": "TOKEN=[secret, 6 characters]\n",
        "after": "TOKEN=[secret 2, 6 characters]\n",
    }


def test_a_secret_is_masked_where_it_is_quoted_escaped_or_cut_short():
    secrets = Secrets({"password": (secret := 'a "long" päss/word')})
    mask = "[secret, 18 characters]"
    assert secrets.masked(f"No: {json.dumps(secret)}") == f'No: "{mask}"'
    assert secrets.masked("/?q=a%20%22long%22%20p%C3%A4ss%2Fword") == f"/?q={mask}"
    assert secrets.masked(f"No: {secret[:12]}… (6 more cut)") == f"No: {mask}… (6 more cut)"
    cut = "[1,000 unchanged characters]"
    assert secrets.masked(f"{cut}{secret[5:]} and more") == f"{cut}{mask} and more"
    assert secrets.masked(f"{cut}{secret[2:-2]}{cut}") == f"{cut}{mask}{cut}"


def test_a_declared_field_is_found_in_a_result_that_is_text():
    result = {"content": [{"text": json.dumps({"unlock": VALUE})}]}
    assert Secrets(paths=["unlock"]).masked(result)["content"] == [
        {"text": f'{{"unlock": "{MASK}"}}'}
    ]


def test_a_secret_cannot_rename_the_parts_of_a_preview():
    data = {"preview_kind": "exact", "changes": [{"label": "changes", "kind": "exact"}]}
    secrets = Secrets({"password": "exact", "token": "changes"})
    assert secrets.masked({"proposal_data": data}) == {"proposal_data": data}


def test_masking_twice_changes_nothing_and_an_untouched_mask_is_its_secret_again():
    random = Random(1)
    words = ["secret", "characters", VALUE, "x", "TOKEN=abcd1234", "a\nb", 7, 123456, None, True]

    def made_up(depth):
        if depth == 0 or random.random() < 0.3:
            return random.choice(words)
        names = random.sample(["password", "token", "name", "value", "text", "items"], 3)
        fields = {name: made_up(depth - 1) for name in names}
        return fields if random.random() < 0.7 else [*fields.values()]

    for _ in range(300):
        body = {"a": made_up(3), "title": "Old"}
        secrets = Secrets({"body": body})
        seen = secrets.masked({"body": body})["body"]
        assert secrets.masked({"body": seen}) == {"body": seen}
        assert secrets.restored("body", seen | {"title": "New"}, body) == body | {"title": "New"}


def test_a_mask_is_restored_inside_an_edited_text_and_in_a_reordered_list():
    was = {"file": f"A=1\nTOKEN={VALUE}\n", "tokens": ["aaaa", "bbbb"]}
    secrets = Secrets(was)
    seen = secrets.masked(was)
    edit = {"file": seen["file"].replace("A=1", "A=2"), "tokens": seen["tokens"][::-1]}
    wanted = {"file": f"A=2\nTOKEN={VALUE}\n", "tokens": ["bbbb", "aaaa"]}
    assert secrets.restored("body", edit, was) == wanted


@pytest.mark.parametrize(
    ("name", "edit"),
    [("password", MASK[:-1]), ("password", MASK[1:]), ("title", MASK)],
)
def test_a_damaged_or_moved_mask_is_refused(name, edit):
    was = {"password": VALUE, "title": "Old"}
    with pytest.raises(Refusal, match=f"{name}: this holds a changed mask"):
        Secrets(was).restored(name, edit, was[name])

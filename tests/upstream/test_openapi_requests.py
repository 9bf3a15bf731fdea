import itertools
import json

import pytest

from greenroom.upstream.messages import RESULT_BYTES, Probe
from tests.upstream.connected import Connected, document, json_body
from tests.upstream.fakes import HANG_UP, JSON, STALL, refusing

LIST, OBJECT = ["blue", "black"], {"R": 100, "G": 200}


def one(function, api, path="/things", method="post", **operation):
    described = document({path: {method: {"operationId": "it", **operation}}})
    return Connected(function, f"{api.url}/v1/", described)


def taking(function, api, location, path="/things", **parameter):
    parameters = [{"name": "color", "in": location, "schema": {}, **parameter}]
    return one(function, api, path, parameters=parameters)


@pytest.mark.parametrize(
    ("style", "explode", "spellings"),
    [
        ("simple", False, ["blue", "blue,black", "R,100,G,200"]),
        ("simple", True, ["blue", "blue,black", "R=100,G=200"]),
        ("label", False, [".blue", ".blue,black", ".R,100,G,200"]),
        ("label", True, [".blue", ".blue.black", ".R=100.G=200"]),
        ("matrix", False, [";color=blue", ";color=blue,black", ";color=R,100,G,200"]),
        ("matrix", True, [";color=blue", ";color=blue;color=black", ";R=100;G=200"]),
    ],
)
def test_a_path_follows_style_and_explode(function, api, style, explode, spellings):
    connected = taking(function, api, "path", "/{color}", style=style, explode=explode)

    for value in "blue", LIST, OBJECT:
        connected.write("it", {"color": value})

    assert [each.path.removeprefix("/v1/") for each in api.received] == spellings


@pytest.mark.parametrize(
    ("parameter", "value", "query"),
    [
        ({}, LIST, "?color=blue&color=black"),
        ({}, OBJECT, "?R=100&G=200"),
        ({}, "a&b=c #é+", "?color=a%26b%3Dc%20%23%C3%A9%2B"),
        ({}, True, "?color=true"),
        ({}, "", "?color="),
        ({}, None, ""),
        ({"explode": False}, ["a,b", "c"], "?color=a%2Cb,c"),
        ({"explode": False}, OBJECT, "?color=R,100,G,200"),
        ({"style": "spaceDelimited"}, LIST, "?color=blue%20black"),
        ({"style": "pipeDelimited"}, LIST, "?color=blue%7Cblack"),
        ({"style": "deepObject"}, {"R": 1, "G": [2]}, "?color%5BR%5D=1&color%5BG%5D%5B0%5D=2"),
        ({"content": {"application/json": {}}}, {"R": 1}, "?color=%7B%22R%22%3A1%7D"),
    ],
)
def test_a_query_follows_style_and_explode(function, api, parameter, value, query):
    taking(function, api, "query", **parameter).write("it", {"color": value})

    assert api.received[0].path == f"/v1/things{query}"


def test_a_value_stays_inside_its_path_segment(function, api):
    connected = taking(function, api, "path", "/things/{color}/paint")

    for value in "a/b", "?x=1#y", "@127.0.0.1:1", "%2F", "{color}":
        connected.write("it", {"color": value})

    assert [each.path.split("/")[3:] for each in api.received] == [
        [segment, "paint"]
        for segment in ["a%2Fb", "%3Fx%3D1%23y", "%40127.0.0.1%3A1", "%252F", "%7Bcolor%7D"]
    ]


@pytest.mark.parametrize("value", ["", ".", "..", "../admin", "a\\..\\b", "/", None, []])
def test_a_value_that_would_name_another_path_is_refused(function, api, value):
    reply = taking(function, api, "path", "/things/{color}").write("it", {"color": value})

    assert (reply.cause, api.received) == ("invalid_arguments", [])


def test_a_header_is_sent_by_its_name_and_cannot_hold_another(function, api):
    connected = taking(function, api, "header")

    assert connected.write("it", {"color": "a\r\nX-Admin: yes"}).cause == "invalid_arguments"
    connected.write("it", {"color": LIST})
    assert [each.headers["color"] for each in api.received] == ["blue,black"]


def test_a_json_body_is_sent_exactly_as_it_came_with_the_key_and_the_etag(function, api):
    schema = {"type": "object", "properties": {"unset": {"type": "integer", "default": 3}}}
    body = {"text": "  é\n", "no": None, "big": 2**70 + 1, "whole": 1.0}
    connected = one(function, api, **json_body(schema))

    connected.write("it", {"body": body}, idempotency_key="p1", if_match='"v7"')

    [sent] = api.received
    assert json.dumps(sent.json) == json.dumps(body)
    assert (sent.headers["idempotency-key"], sent.headers["if-match"]) == ("p1", '"v7"')
    assert sent.headers["content-type"] == "application/json"


def test_a_form_follows_each_fields_encoding(function, api):
    form = {"schema": {"type": "object"}, "encoding": {"meta": {"style": "deepObject"}}}
    content = {"multipart/form-data": {}, "application/x-www-form-urlencoded": form}

    one(function, api, requestBody={"content": content}).write(
        "it", {"body": {"to": "a b", "tags": [1, 2], "meta": {"k": "v"}, "point": {"x": 1}}}
    )

    assert api.received[0].body == b"to=a%20b&tags=1&tags=2&meta%5Bk%5D=v&point=%7B%22x%22%3A1%7D"


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ((201, JSON, {"id": 1}), "delivered"),
        ((200, {"Content-Length": 99}, iter([b"{"])), "delivered"),
        ((401, {}, b""), "upstream_error"),
        ((412, {}, b""), "upstream_error"),
        ((429, {}, b""), "not_delivered"),
        ((303, {"Location": "/v1/things"}, b""), "delivery_unknown"),
        ((503, {}, b""), "delivery_unknown"),
        (HANG_UP, "delivery_unknown"),
    ],
)
def test_a_write_is_sent_once_and_its_ending_is_sorted(function, api, answer, outcome):
    connected = one(function, api)
    connected.read("it")
    api.script.append(answer)

    assert (connected.write("it").outcome, len(api.received)) == (outcome, 2)


def test_a_write_is_in_doubt_after_a_timeout_but_not_after_a_refused_connection(function, api):
    api.script.append(STALL)
    assert one(function, api).write("it", timeout=1).outcome == "delivery_unknown"

    with refusing() as api.url:
        reply = one(function, api).write("it")
    assert (reply.outcome, reply.cause) == ("not_delivered", "unavailable")


def test_a_read_is_repeated_if_its_kept_connection_had_died(function, api):
    connected = one(function, api, method="get")
    connected.read("it")
    api.script.append(HANG_UP)

    assert connected.read("it").result == {"status": 200, "body": {"ok": True}}


@pytest.mark.parametrize(
    ("media_type", "content", "result"),
    [
        ("application/problem+json", b'{"n": 36893488147419103233}', {"body": {"n": 2**65 + 1}}),
        ("application/json", b"<html>", {"body": "<html>"}),
        ("application/json", b"[" * 5000, {"body": "[" * 5000}),
        ("text/plain; charset=latin-1", b"caf\xe9", {"body": "café"}),
        ("text/plain", b"", {"body": None}),
        (
            "image/png",
            b"\x89P",
            {"body": "iVA=", "encoding": "base64", "content_type": "image/png"},
        ),
    ],
    ids=["json", "mislabelled", "runaway", "text", "empty", "image"],
)
def test_a_reply_is_its_status_and_its_body(function, api, media_type, content, result):
    api.script.append((404, {"Content-Type": media_type}, content))

    reply = one(function, api, method="get").read("it")

    assert (reply.outcome, reply.result) == ("upstream_error", {"status": 404, **result})


def test_a_reply_has_the_headers_about_pages_and_places_and_no_others(function, api):
    kept = {"link": '</v1/things?page=2>; rel="next"', "x-total-count": "31", "location": "/v1/9"}
    kept |= {
        "x-total-pages": "4",
        "x-wp-total": "31",
        "x-next-page": "2",
        "content-range": "0-9/31",
    }
    others = ["Set-Cookie", "Authorization", "X-Auth-Token", "X-Total-Token", "X-Page-Secret"]
    too_long = {"Content-Location": "x" * 20_000}
    api.script.append((201, kept | dict.fromkeys(others, "made-up") | too_long, b""))

    assert one(function, api).write("it").result == {"status": 201, "body": None, "headers": kept}


def test_a_key_that_a_link_repeats_is_struck_out(function, api):
    api.script.append((200, {"Link": "</things?key=made-up-key-0123&page=2>"}, b""))
    described = document({"/things": {"get": {}}})

    reply = Connected(function, f"{api.url}?key=made-up-key-0123", described).read("get_things")

    assert reply.result["headers"] == {"link": "</things?key=[credential]&page=2>"}


@pytest.mark.parametrize(("etag", "kept"), [('"v1"', '"v1"'), ('W/"v1"', None)])
def test_only_an_etag_that_if_match_can_use_is_passed_on(function, api, etag, kept):
    api.script.append((200, {"ETag": etag}, b""))

    assert one(function, api, method="get").read("it").etag == kept


@pytest.mark.parametrize("chunk", ["é".encode() * 999, b"\0" * 999, b"\xff" * 999], ids=range(3))
def test_a_body_that_never_ends_is_cut_and_the_write_still_counts(function, api, chunk):
    api.script.append((200, {}, itertools.repeat(chunk * 100)))

    reply = one(function, api).write("it")

    assert reply.outcome == "delivered"
    assert "is cut" in reply.result["cut"]
    assert RESULT_BYTES * 0.9 < len(reply.model_dump_json().encode()) <= RESULT_BYTES


def test_a_cookie_from_one_call_is_not_sent_with_the_next(function, api):
    connected = one(function, api)
    api.script.append((200, {"Set-Cookie": "session=first"}, b""))

    connected.write("it"), connected.write("it")

    assert "cookie" not in api.received[1].headers


@pytest.mark.parametrize(
    ("status", "cause"), [(404, None), (401, "credential"), (503, "unavailable")]
)
def test_a_probe_finds_a_refused_credential_without_calling_an_operation(
    function, api, status, cause
):
    api.script.append((status, {}, b""))

    assert function.send(Probe(target=one(function, api).target)).cause == cause
    assert [(each.method, each.path) for each in api.received] == [("HEAD", "/v1")]

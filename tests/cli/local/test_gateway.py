"""The local gateway gives handlers what API Gateway would."""

import asyncio
import base64

import httpx
import pytest

from greenroom.cli.local.gateway import LARGEST_BODY, Gateway


def send(method, path, reply=None, **request):
    """The response, and each function that was invoked with its event."""
    invoked = []

    def handle(event, context):
        invoked.append((context.function_name, event))
        return reply or {"statusCode": 204}

    async def exchange():
        transport = httpx.ASGITransport(Gateway({"McpFunction": handle, "RestFunction": handle}))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            return await client.request(method, path, **request)

    return asyncio.run(exchange()), invoked


@pytest.mark.parametrize("method", ["POST", "GET", "DELETE"])
@pytest.mark.parametrize("path", ["/mcp", "/mcp/", "/api/mcp", "/api/mcp/"])
def test_mcp_paths_reach_the_mcp_function(method, path):
    _, [(function, event)] = send(method, path)
    assert (function, event["rawPath"]) == ("McpFunction", path)


@pytest.mark.parametrize("path", ["/", "/mcpx", "/api/v1/tools", "/.well-known/oauth/mcp"])
def test_other_paths_reach_the_rest_function(path):
    _, [(function, event)] = send("GET", path)
    assert (function, event["routeKey"]) == ("RestFunction", "$default")


def test_a_request_becomes_a_payload_2_event():
    headers = [("X-Many", "a"), ("X-Many", "b"), ("Cookie", "one=1; two=2")]
    _, [(_, event)] = send("POST", "/a%20b?k=1&k=2&q=%ED%95%9C", headers=headers, content=b"\xff\0")

    assert event["headers"]["x-many"] == "a,b"
    assert "cookie" not in event["headers"]
    assert event["cookies"] == ["one=1", "two=2"]
    assert event["rawQueryString"] == "k=1&k=2&q=%ED%95%9C"
    assert event["queryStringParameters"] == {"k": "1,2", "q": "한"}
    assert (event["isBase64Encoded"], base64.b64decode(event["body"])) == (True, b"\xff\0")


def test_a_reply_brings_its_cookies_and_binary_body():
    reply = {"statusCode": 201, "cookies": ["a=1", "b=2"], "body": "/wA=", "isBase64Encoded": True}
    response, _ = send("GET", "/", reply)
    assert (response.status_code, response.content) == (201, b"\xff\0")
    assert response.headers.get_list("set-cookie") == ["a=1", "b=2"]


def test_a_body_that_lambda_would_not_take_reaches_no_function():
    response, invoked = send("POST", "/", content=bytes(LARGEST_BODY + 1))
    assert (response.status_code, response.json()["code"], invoked) == (413, "too_large", [])


def test_a_broken_function_is_a_bare_500():
    response, _ = send("GET", "/", {"no": "status"})
    assert (response.status_code, response.json()) == (500, {"message": "Internal Server Error"})

"""Credentials from `aws login`, and connections that died while a function was frozen."""

import json
import socket
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from greenroom.base.aws.clients import Aws
from greenroom.base.aws.stack import account_config
from greenroom.base.clock import Clock
from greenroom.base.config import Config

SEND = {"Content": {"Raw": {"Data": b"Made up"}}}


@contextmanager
def purging_service():
    """Answers once on each connection. A second request on one finds it dead, with no warning."""
    requests = []

    class Service(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        used = False

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            if self.used:
                self.connection.shutdown(socket.SHUT_RDWR)
                self.close_connection = True
                return
            self.used = True
            requests.append(self.headers)
            self.send_response_only(200)
            self.send_header("Content-Length", "2")
            self.end_headers()
            self.wfile.write(b"{}")

    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


@pytest.mark.parametrize("repeatable", [False, True])
def test_a_first_call_after_a_pause_arrives_exactly_once(repeatable):
    with purging_service() as (url, requests):
        aws = Aws(Config("table", region="us-east-1", endpoint=url), Clock())
        for _ in range(2):
            if repeatable:
                aws.call("sesv2", "send_email", **SEND)
            else:
                aws.call_once("sesv2", "send_email", 3, **SEND)
        aws.client("sesv2").close()
    assert len(requests) == 2


def test_the_command_line_signs_with_the_credentials_of_aws_login(tmp_path, monkeypatch):
    session = "arn:aws:iam::000000000000:user/sample"
    keys = {"accessKeyId": "FROMLOGIN", "secretAccessKey": "made-up", "sessionToken": "made-up"}
    token = keys | {"accountId": "000000000000", "expiresAt": "2999-01-01T00:00:00Z"}
    cached = {"accessToken": token, "refreshToken": "-", "dpopKey": "-", "clientId": "-"}
    (tmp_path / f"{sha256(session.encode()).hexdigest()}.json").write_text(json.dumps(cached))
    (tmp_path / "config").write_text(f"[default]\nlogin_session = {session}\nregion = eu-west-1\n")
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_DEFAULT_REGION"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    monkeypatch.setenv("AWS_LOGIN_CACHE_DIRECTORY", str(tmp_path))

    with purging_service() as (url, requests):
        monkeypatch.setenv("AWS_ENDPOINT_URL", url)
        aws = Aws(account_config("greenroom"), Clock())
        aws.call("ssm", "get_parameter", Name="any")
        aws.client("ssm").close()

    assert "Credential=FROMLOGIN/" in requests[0]["Authorization"]
    assert "/eu-west-1/" in requests[0]["Authorization"]

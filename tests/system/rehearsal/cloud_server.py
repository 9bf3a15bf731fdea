"""MiniStack with IAM enforced, on loopback, until standard input closes.

It runs under Lambda's Python, which its functions inherit. As in the local run, MiniStack's own
start-up is left out, because that would tidy away the machine's Docker containers.
"""

import base64
import email.utils
import json
import os
import signal
import socket
import sys
from threading import Thread

import uvicorn


def naming_resources(extract):
    """MiniStack checks three calls against the wrong resource, which no narrow policy allows."""

    def named(service, method, path, headers, body, query, region, account):
        where = f"arn:aws:{service}:{region}:{account}"
        if headers.get("x-amz-target", "").endswith(".GetParametersByPath"):
            return f"{where}:parameter{json.loads(body)['Path']}"
        if method == "POST" and path.startswith("/schedules/"):
            return f"{where}:schedule/{json.loads(body)['GroupName']}/{path.split('/')[2]}"
        if path == "/v2/email/outbound-emails":
            letter = base64.b64decode(json.loads(body)["Content"]["Raw"]["Data"])
            _, sender = email.utils.parseaddr(email.message_from_bytes(letter)["From"])
            return f"{where}:identity/{sender}"
        return extract(service, method, path, headers, body, query, region, account)

    return named


def main():
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    os.environ.update(AUTH="true", GATEWAY_PORT=str(port), LOG_LEVEL="WARNING")
    print(f"http://127.0.0.1:{port}", flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    from ministack.app import app
    from ministack.core import iam_actions
    from ministack.services import scheduler

    iam_actions.extract_resource_arn = naming_resources(iam_actions.extract_resource_arn)
    scheduler.start_scheduler()
    config = uvicorn.Config(app, lifespan="off", ws="none", log_config=None, timeout_keep_alive=600)
    Thread(target=uvicorn.Server(config).run, args=[[listener]], daemon=True).start()
    sys.stdin.read()
    # The functions' processes are in the group that this one leads.
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()

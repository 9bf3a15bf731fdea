"""Every test stack's connections function, behind one Invoke API in the test process."""

import atexit
import traceback
from contextlib import ExitStack
from functools import cache
from threading import Lock

from pydantic import TypeAdapter

from greenroom.cli.local.lambda_api import lambda_api
from greenroom.upstream.messages import Request

# Each stack's configuration, and the functions that have been started, by the function's name.
configs, _started = {}, {}
_requests = TypeAdapter(Request)
_lock, _held = Lock(), ExitStack()
# Left to the interpreter's shutdown, stopping the server would wait for a thread that is gone.
atexit.register(_held.close)


@cache
def endpoint():
    return _held.enter_context(lambda_api(invoke))


def stop(name):
    """As when Lambda discards a container: the next invocation starts a new one."""
    if function := _started.pop(name, None):
        function.close()


def invoke(event, context):
    from greenroom.api.connections_function import ConnectionsFunction

    name = context.function_name
    with _lock:
        if name not in _started:
            _started[name] = ConnectionsFunction(configs[name], traceback.print_exception)
    # Not through its handler, whose log line would land in the output of a command under test.
    return _started[name].send(_requests.validate_python(event)).model_dump(mode="json")

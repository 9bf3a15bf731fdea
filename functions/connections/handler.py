import cold_start  # isort: skip

import os

from greenroom.api.connections_function import ConnectionsFunction
from greenroom.base.config import Config

# These two import the SDK's server, with Starlette and uvicorn, and only its client is used here.
cold_start.put_off("mcp")
cold_start.put_off("mcp.client")

handle = ConnectionsFunction(Config.from_env(os.environ)).handle
cold_start.finish()

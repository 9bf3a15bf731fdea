import cold_start  # isort: skip

import os

from greenroom.api.connections_function import ConnectionsFunction
from greenroom.base.config import Config

handle = ConnectionsFunction(Config.from_env(os.environ)).handle
cold_start.finish()

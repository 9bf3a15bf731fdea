import cold_start  # isort: skip

import os

from greenroom.api import worker
from greenroom.app import App
from greenroom.base.config import Config

handle = worker.handler(App(Config.from_env(os.environ)))
cold_start.finish()

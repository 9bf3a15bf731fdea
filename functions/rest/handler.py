import cold_start  # isort: skip

import os

from greenroom.api import rest
from greenroom.app import App
from greenroom.base.config import Config

handle = rest.handler(App(Config.from_env(os.environ)))
cold_start.finish()

import cold_start  # isort: skip

import os

from greenroom.api.slack import interactions
from greenroom.app import App
from greenroom.base.config import Config

handle = interactions.handler(App(Config.from_env(os.environ)))
cold_start.finish()

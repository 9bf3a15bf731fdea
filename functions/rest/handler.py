import cold_start  # isort: skip

import os

import pydantic

# FastAPI would build its models of OpenAPI documents on import, and we never use them.
pydantic.BaseModel.model_config["defer_build"] = True
import fastapi  # noqa: F401

del pydantic.BaseModel.model_config["defer_build"]

from greenroom.api import rest
from greenroom.app import App
from greenroom.base.config import Config

handle = rest.handler(App(Config.from_env(os.environ)))
cold_start.finish()

"""Fixtures that give a test a stack of its own on MiniStack."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from uuid import uuid4

import pytest

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.cli.local.resources import create_resources, stack_environment
from tests.harness import connections_function, in_process

URL = "http://127.0.0.1:3000"


@cache
def builder(endpoint):
    """One set of clients creates every test's resources, since making them is the slow part."""
    config = Config.from_env(stack_environment("", "builder", URL))
    return Aws(replace(config, endpoint=endpoint), Clock())


def new_stack():
    """The environment of a fresh table, queue, schedule group, event bus and parameter path."""
    endpoint = in_process.start()
    environment = stack_environment(endpoint, f"test-{uuid4().hex}", URL)
    environment["AWS_ENDPOINT_URL_LAMBDA"] = connections_function.endpoint()
    config = Config.from_env(environment)
    connections_function.configs[config.connections_function] = config
    create_resources(config, builder(endpoint))
    return environment


def remove_stack(config):
    """Frees the table's memory, and its place among the 100 groups that MiniStack will list."""
    connections_function.stop(config.connections_function)
    aws = builder(config.endpoint)
    with suppress(AwsError):  # The test may have removed them itself.
        aws.call("scheduler", "delete_schedule_group", Name=config.schedule_group)
        aws.call("dynamodb", "delete_table", TableName=config.table)


@pytest.fixture(scope="session")
def emulator_endpoint():
    return in_process.start()


@pytest.fixture
def emulator_environment():
    environment = new_stack()
    yield environment
    remove_stack(Config.from_env(environment))


@pytest.fixture
def emulator_config(emulator_environment):
    return Config.from_env(emulator_environment)

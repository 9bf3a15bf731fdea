import pytest

from tests.cli.conftest import greenroom
from tests.packs.board.show import Show
from tests.packs.outreach.brand import Brand

__all__ = ["greenroom"]


@pytest.fixture
def show(world):
    return Show(world)


@pytest.fixture
def brand(world):
    brand = Brand(world)
    brand.connect()
    return brand


@pytest.fixture
def file(tmp_path):
    return tmp_path / "export.jsonl"


@pytest.fixture
def everything(world):
    """Gives every item and parameter name that the stack holds."""
    aws = world.app.aws

    def look():
        items = aws.client("dynamodb").scan(TableName=aws.config.table)["Items"]
        path = aws.config.parameter_path
        found = aws.client("ssm").get_parameters_by_path(Path=path, Recursive=True)["Parameters"]
        return sorted(map(str, items)) + sorted(each["Name"] for each in found)

    return look

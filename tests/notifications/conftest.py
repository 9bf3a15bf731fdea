import pytest

from greenroom.api import worker


@pytest.fixture
def stream(world):
    """Hands the worker the audit entries that it has not had yet, as the table's stream would."""
    handed = set()

    def flush():
        scan = world.app.aws.client("dynamodb").scan(TableName=world.app.config.table)
        entries = [item for item in scan["Items"] if item.get("kind") == {"S": "audit"}]
        records = [
            {"dynamodb": {"NewImage": item, "SequenceNumber": item["sk"]["S"]}}
            for item in sorted(entries, key=lambda item: item["sk"]["S"])
            if str(item) not in handed
        ]
        handed.update(map(str, entries))
        return worker.handler(world.app)({"Records": records}, None)["batchItemFailures"]

    return flush

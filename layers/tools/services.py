"""Cut botocore's descriptions of AWS down to what the functions call.

A client parses its service's whole description, and a list of every service's endpoints, before
its first request. What is kept here is unchanged, less its documentation.
"""

import gzip
import json
import shutil
from pathlib import Path
from typing import Any

# A pack that calls anything else adds it here. `"s3": []` keeps all of a service's operations.
SERVICES: dict[str, list[str]] = {
    "bedrock-runtime": ["Converse"],
    "dynamodb": [
        "BatchGetItem",
        "BatchWriteItem",
        "DeleteItem",
        "GetItem",
        "PutItem",
        "Query",
        "TransactWriteItems",
        "UpdateItem",
    ],
    "events": ["ListRules", "PutEvents"],
    "lambda": ["GetAccountSettings", "Invoke"],
    "scheduler": ["CreateSchedule"],
    "sesv2": ["GetEmailIdentity", "SendEmail"],
    "sqs": ["SendMessage"],
    "ssm": ["DeleteParameter", "GetParameter", "GetParametersByPath", "PutParameter"],
    # For botocore's own use, when credentials come from a role that it must assume.
    "sts": [],
}


def trim(data: Path, services: dict[str, list[str]] = SERVICES) -> None:
    """Rewrite botocore's `data` folder in place."""
    prefixes = set()
    for name, operations in services.items():
        *older, latest = sorted((data / name).iterdir())
        for folder in older:
            shutil.rmtree(folder)
        described = _take(latest / "service-2.json")
        prefixes.add(described["metadata"]["endpointPrefix"])
        _put(latest / "service-2.json", _only(described, operations) if operations else described)
        rules = latest / "endpoint-rule-set-1.json"
        _put(rules, _take(rules))  # Unpacked and without its indentation, it is quicker to read.
    for folder in data.iterdir():
        if folder.is_dir() and folder.name not in services:
            shutil.rmtree(folder)
    endpoints = _take(data / "endpoints.json")
    for partition in endpoints["partitions"]:
        known = partition["services"]
        partition["services"] = {name: known[name] for name in known if name in prefixes}
    _put(data / "endpoints.json", endpoints)


def _only(service: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """These operations, and the shapes that they lead to."""
    shapes: dict[str, Any] = {}

    def follow(node: Any) -> Any:
        if isinstance(node, list):
            return [follow(each) for each in node]
        if not isinstance(node, dict):
            return node
        if isinstance(name := node.get("shape"), str) and name not in shapes:
            shapes[name] = None  # A shape can hold itself.
            shapes[name] = follow(service["shapes"][name])
        # A member can be called `documentation` too, but then it is no string.
        prose = isinstance(node.get("documentation"), str)
        return {key: follow(node[key]) for key in node if not (prose and key == "documentation")}

    # A client looks up the operation that discovers endpoints, even with discovery off.
    described = service["operations"]
    kept = [*names, *(name for name in described if described[name].get("endpointoperation"))]
    operations = {name: follow(described[name]) for name in kept}
    return service | {"operations": operations, "shapes": shapes}


def _take(path: Path) -> Any:
    packed = path.with_suffix(".json.gz")
    content = gzip.decompress(packed.read_bytes()) if packed.exists() else path.read_bytes()
    packed.unlink(missing_ok=True)
    return json.loads(content)


def _put(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, separators=(",", ":")))

"""The layer's descriptions of AWS, which are cut down to what the functions call."""

import json
import shutil
from pathlib import Path
from unittest.mock import Mock, patch

import botocore.session
import pytest
from botocore import xform_name
from botocore.exceptions import ParamValidationError
from botocore.handlers import BUILTIN_HANDLERS
from botocore.hooks import EventAliaser
from botocore.loaders import Loader

from greenroom.base.aws.clients import Aws
from greenroom.base.clock import Clock
from greenroom.base.config import Config
from greenroom.cli.local.template import properties
from layers.tools import build
from layers.tools.services import SERVICES, trim

STOCK = Path(Loader.BUILTIN_DATA_PATH)
WITH_A_PACK = SERVICES | {"sns": []}
# IAM's names for services, where they are not botocore's.
CLIENTS = {"bedrock": "bedrock-runtime", "ses": "sesv2"}
OPERATIONS = {
    "InvokeFunction": "Invoke",
    "InvokeModel": "Converse",
    "SendRawEmail": "SendEmail",
    "ConditionCheckItem": "TransactWriteItems",
}
# Lambda itself uses these, to feed the worker, and to send logs and traces.
LAMBDAS_OWN = {
    *("ListStreams", "DescribeStream", "GetShardIterator", "GetRecords"),
    *("ReceiveMessage", "DeleteMessage", "GetQueueAttributes"),
    *("CreateLogStream", "PutLogEvents", "PutTraceSegments", "PutTelemetryRecords", "PassRole"),
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    (data := tmp_path_factory.mktemp("botocore") / "data").mkdir()
    for path in STOCK.iterdir():
        if path.is_file():
            shutil.copy(path, data)
        elif path.name in (*WITH_A_PACK, "s3"):
            shutil.copytree(path, data / path.name)
    trim(data, WITH_A_PACK)
    return data


@pytest.fixture(scope="module")
def trimmed(data):
    session = botocore.session.get_session()
    loader = Loader([str(data)], include_default_search_paths=False)
    session.register_component("data_loader", loader)
    return session


@pytest.fixture(scope="module")
def stock():
    return botocore.session.get_session()


def client(session, service, region="us-east-1"):
    return session.create_client(service, region, aws_access_key_id="-", aws_secret_access_key="-")


def actions(node):
    if isinstance(node, dict):
        action = node.get("Action", [])
        yield from [action] if isinstance(action, str) else action
        node = list(node.values())
    for each in node if isinstance(node, list) else ():
        yield from actions(each)


def test_every_operation_that_a_function_may_call_is_kept(trimmed):
    names = ("McpRole", "RestRole", "WorkerRole", "ConnectionsRole")
    roles = [properties(name)["Policies"] for name in names]
    allowed = {tuple(each.split(":")) for each in actions([properties("FunctionPolicy"), roles])}
    assert {("dynamodb", "Query"), ("bedrock", "InvokeModel"), ("ssm", "GetParameter")} < allowed
    for service, action in {*allowed, ("dynamodb", "TransactWriteItems")}:
        service, operation = CLIENTS.get(service, service), OPERATIONS.get(action, action)
        if action not in LAMBDAS_OWN:
            assert hasattr(client(trimmed, service), xform_name(operation)), operation


@pytest.mark.parametrize("service", [name for name in SERVICES if SERVICES[name]])
def test_what_is_kept_differs_only_by_its_documentation(trimmed, stock, service):
    def undocumented(node):
        return {k: v for k, v in node.items() if k != "documentation" or not isinstance(v, str)}

    kept, whole = (
        json.loads(json.dumps(each.get_service_data(service)), object_hook=undocumented)
        for each in (trimmed, stock)
    )
    assert kept["metadata"] == whole["metadata"]
    for part in ("operations", "shapes"):
        assert kept[part] == {name: whole[part][name] for name in kept[part]}
        assert len(kept[part]) < len(whole[part])
    referred = []
    json.loads(json.dumps(kept), object_hook=lambda node: referred.append(node.get("shape")))
    assert {*referred} - {None} == kept["shapes"].keys()
    for region in ("us-east-1", "ap-northeast-2", "cn-north-1", "us-gov-west-1"):
        ours, theirs = (client(each, service, region).meta for each in (trimmed, stock))
        assert (ours.endpoint_url, ours.partition) == (theirs.endpoint_url, theirs.partition)


def test_a_packs_service_is_kept_whole_and_an_unlisted_one_is_gone(trimmed, stock):
    assert trimmed.get_service_data("sns") == stock.get_service_data("sns")
    assert client(trimmed, "sns").meta.endpoint_url == "https://sns.us-east-1.amazonaws.com"
    assert trimmed.get_available_services() == sorted(WITH_A_PACK)


def test_no_handler_is_left_out_that_a_service_of_ours_would_run(stock):
    with patch.object(botocore.session.Session, "register") as register:
        assert Aws(Config("table"), Clock()).session
    kept = {call.args[0] for call in register.call_args_list}
    # The others have a fixed place, and are not registered through the session's own method.
    usual = {spec[0] for spec in BUILTIN_HANDLERS if len(spec) == 2}
    dropped = {name for name in usual - kept if not name.startswith("docs.")}
    # botocore renames old spellings of a service as it registers a handler.
    owners = {EventAliaser(None)._alias_event_name(name).split(".")[1] for name in dropped}
    called = [*SERVICES, "cloudformation", "dynamodbstreams", "signin", "sso", "sso-oidc"]
    ours = {stock.get_service_model(name).service_id.hyphenize() for name in called}
    assert "s3" in owners
    assert owners.isdisjoint({"*", *ours})


def test_a_packs_client_of_another_service_has_that_services_handlers():
    aws = Aws(Config("table", region="us-east-1", credentials=("-", "-", None)), Clock())
    with pytest.raises(ParamValidationError, match="Invalid bucket name"):
        aws.client("s3").generate_presigned_url("list_objects", {"Bucket": "no bucket"})


@pytest.mark.parametrize("own_pack", [False, True])
def test_pydantic_v1_is_left_out_only_without_a_pack_of_your_own(own_pack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shared").mkdir()
    Path("shared/refunds.py").write_text("pack = Pack()" if own_pack else "")
    steps = {name: Mock() for name in ("libraries", "prune", "drop_sources", "starts")}
    (old_api := tmp_path / "layer/pydantic/v1").mkdir(parents=True)
    with patch.multiple(build, **steps):
        build.build("uv", tmp_path / "layer")
    assert old_api.exists() is own_pack

"""The secrets that an owner stores for a workspace's packs."""

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal
from greenroom.gate.storage.principal import Principal

SECRET_NAME = r"[A-Za-z0-9_.-]{1,64}"


def secret_parameter(caller: Principal, name: str) -> str:
    return f"{caller.workspace.secrets}/pack-{name}"


def read_secret(aws: Aws, caller: Principal, pack: str, name: str) -> str:
    try:
        value = Parameters(aws).get(secret_parameter(caller, name))
    except AwsError as error:
        cure = "The stack's PreviewSecrets must cover it."
        message = f"The pack {pack} may not read the secret {name} here ({error.code}). {cure}"
        raise Refusal("failed", message) from None
    if value is None:
        cure = f"The owner can run: greenroom secret set {caller.workspace.id} {name}"
        raise Refusal("failed", f"The pack {pack} needs the secret {name}. {cure}")
    return value

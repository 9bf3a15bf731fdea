"""SSM Parameter Store, under the deployment's own path."""

import re
from typing import Any

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.errors import Refusal

VALUE_BYTES = 4096


class Parameters:
    def __init__(self, aws: Aws) -> None:
        self.aws = aws

    def get(self, name: str) -> str | None:
        reply = self._call("get_parameter", name, WithDecryption=True)
        return reply["Parameter"]["Value"] if reply else None

    def put(self, name: str, value: str, *, secret: bool = False) -> None:
        if not 0 < len(value.encode()) <= VALUE_BYTES:
            raise Refusal("invalid_input", f"A secret is 1 to {VALUE_BYTES} bytes long.")
        if re.search(r"\{\{.*\}\}", value, re.DOTALL):
            raise Refusal("invalid_input", "Parameter Store cannot hold a secret with {{ }} in it.")
        kind = "SecureString" if secret else "String"
        self._call("put_parameter", name, Value=value, Type=kind, Overwrite=True)

    def delete(self, name: str) -> None:
        self._call("delete_parameter", name)

    def names(self, under: str = "") -> list[str]:
        """Every name in a folder and below it. Secrets are not decrypted."""
        root = self.aws.config.parameter_path
        request = {"Path": f"{root}/{under}".rstrip("/"), "Recursive": True}
        found = self.aws.listed("ssm", "get_parameters_by_path", "Parameters", **request)
        return [each["Name"].removeprefix(f"{root}/") for each in found]

    def _call(self, operation: str, name: str, **request: Any) -> dict[str, Any] | None:
        path = f"{self.aws.config.parameter_path}/{name}"
        try:
            return self.aws.call("ssm", operation, Name=path, **request)
        except AwsError as error:
            if error.code == "ParameterLimitExceeded":
                message = "The AWS account's Parameter Store is full. Revoke tokens not in use."
                raise Refusal("conflict", message) from None
            if error.code != "ParameterNotFound":
                raise
            return None

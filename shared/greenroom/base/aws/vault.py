"""Connections' credentials, as SecureStrings that only the connections function's role can read."""

from typing import Any

from greenroom.base.aws.clients import Aws, AwsError
from greenroom.base.aws.parameters import Parameters
from greenroom.base.errors import Refusal

FOLDER = "connections"
# A value past 4 KB, such as a pair of long tokens, becomes an advanced parameter.
VALUE_BYTES = 8192


class ParameterVault:
    def __init__(self, aws: Aws) -> None:
        self._aws = aws
        self._parameters = Parameters(aws)

    def get(self, name: str) -> str | None:
        return self._parameters.get(f"{FOLDER}/{name}")

    def put(self, name: str, value: str) -> None:
        """`value` is JSON. Parameter Store refuses `{{`, which JSON can spell another way."""
        value = value.replace("{{", "{\\u007b")
        if len(value.encode()) > VALUE_BYTES:
            raise Refusal("too_large", f"A credential can take up to {VALUE_BYTES:,} bytes.")
        self._put(name, value, Type="SecureString", Tier="Intelligent-Tiering", Overwrite=True)

    def create(self, name: str, value: str) -> bool:
        try:
            self._put(name, value, Type="String")
        except AwsError as error:
            if error.code != "ParameterAlreadyExists":
                raise
            # A repeat after a lost reply finds its own value.
            return self.get(name) == value
        return True

    def delete(self, name: str) -> None:
        self._parameters.delete(f"{FOLDER}/{name}")

    def under(self, folder: str) -> list[str]:
        names = self._parameters.names(f"{FOLDER}/{folder}")
        return [name.removeprefix(f"{FOLDER}/") for name in names]

    def _put(self, name: str, value: str, **options: Any) -> None:
        path = f"{self._aws.config.parameter_path}/{FOLDER}/{name}"
        self._aws.call("ssm", "put_parameter", Name=path, Value=value, **options)

"""Refusals, as botocore raises them."""

from botocore.exceptions import ClientError


def error(code, status=400, message="", **fields):
    response = {
        "Error": {"Code": code, "Message": message},
        "ResponseMetadata": {"HTTPStatusCode": status},
    }
    return ClientError(response | fields, "Call")


def cancelled(reasons):
    return error("TransactionCanceledException", CancellationReasons=reasons)

"""The documents from which a client learns where to sign in (RFC 9728 and RFC 8414)."""

from typing import Any

from greenroom.gate.authorize import authorize
from greenroom.gate.gate import Gate
from greenroom.gate.model.plans import Plan
from greenroom.gate.storage.principal import OUTSIDE, Principal
from greenroom.gate.storage.records import Record

# A token opens the whole API, so each of these names the same resource.
RESOURCE_PATHS = ("", "/mcp", "/api/mcp")
GRANT_TYPES = ["authorization_code", "refresh_token"]


class Settings(Record):
    partition = "oauth-server"
    shared = True

    # Whether clients are invited to name themselves by a document. If not, they register.
    client_documents: bool = True


def settings(gate: Gate) -> Settings:
    return gate.view(OUTSIDE).get(Settings.key()) or Settings()


def change(gate: Gate, owner: Principal, wanted: Settings) -> None:
    authorize(owner, "stack.manage")
    gate.write_apart(OUTSIDE, lambda _: Plan(save=[wanted]))


def protected_resource(url: str, path: str) -> dict[str, Any]:
    return {
        "resource": f"{url}{path}",
        "resource_name": "Greenroom",
        "authorization_servers": [url],
        "bearer_methods_supported": ["header"],
    }


def authorization_server(gate: Gate) -> dict[str, Any]:
    url = gate.aws.config.url
    return {
        "issuer": url,
        "authorization_endpoint": f"{url}/oauth/authorize",
        "token_endpoint": f"{url}/oauth/token",
        "registration_endpoint": f"{url}/oauth/register",
        "revocation_endpoint": f"{url}/oauth/revoke",
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "client_id_metadata_document_supported": settings(gate).client_documents,
        "authorization_response_iss_parameter_supported": True,
    }


def is_our_resource(url: str, resource: str) -> bool:
    """Clients send the address as it was pasted, perhaps with a slash or `?channel=` on the end."""
    named = resource.partition("?")[0].rstrip("/").lower()
    return named in {f"{url.lower()}{path}" for path in RESOURCE_PATHS}

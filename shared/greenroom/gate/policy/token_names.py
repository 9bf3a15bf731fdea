"""How a policy knows the tokens that members and reviewers issue for themselves.

Such a token is named `ADDRESS/LABEL`. Its holder chooses the label and can issue another at will,
so rules and budgets go by the address alone.
"""

import re

# In a rule's `tokens`, everyone's.
SELF_ISSUED = "$self_issued"


def self_issued(address: str, label: str) -> str:
    return f"{address}/{label}"


def all_of(address: str) -> str:
    """In a rule's `tokens`, one person's."""
    return self_issued(address, "*")


def issuer(name: str) -> str | None:
    found = re.match(r"([^@\s]+@[^/\s]+)/", name)
    return found[1] if found else None


def known_as(token_id: str, name: str) -> tuple[str, ...]:
    """Each way in which a rule can name this token."""
    address = issuer(name)
    return (token_id, name, all_of(address), SELF_ISSUED) if address else (token_id, name)


def spender(token_id: str, name: str) -> str:
    """Whose total a budget `by: token` charges, so that a new token is no new budget."""
    address = issuer(name)
    return all_of(address) if address else token_id

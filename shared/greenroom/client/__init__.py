"""Calling Greenroom from an agent's code. Importing this loads no AWS library."""

from greenroom.base.errors import Refusal
from greenroom.client.change_sets import ChangeSet
from greenroom.client.clients import AsyncClient, Client
from greenroom.client.outcome import Outcome

__all__ = ["AsyncClient", "ChangeSet", "Client", "Outcome", "Refusal"]

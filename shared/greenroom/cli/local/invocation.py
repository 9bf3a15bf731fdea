"""What Lambda hands a function besides its event, as far as Greenroom uses it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

Handler = Callable[[Any, Any], Any]


@dataclass
class Context:
    function_name: str
    aws_request_id: str = field(default_factory=lambda: str(uuid4()))

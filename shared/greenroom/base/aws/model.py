"""One structured answer from a Bedrock model, through the Converse API."""

import logging
from typing import Any

from greenroom.base.aws.clients import Aws

log = logging.getLogger(__name__)

ANSWER_TOOL = "answer"
# Thinking counts against this too, and Korean takes several tokens a word.
MAX_TOKENS = 4096


class Model:
    def __init__(self, aws: Aws) -> None:
        self._aws = aws

    def ask(
        self, instructions: str, prompt: str, schema: dict[str, Any], seconds: int
    ) -> dict[str, Any] | None:
        """The model's answer, or None if it gave none in time. The caller validates it."""
        tool = {
            "name": ANSWER_TOOL,
            "description": "Hand in the finished answer.",
            "inputSchema": {"json": schema},
        }
        try:
            # No toolChoice and no temperature: models that think refuse both.
            reply = self._aws.call_once(
                "bedrock-runtime",
                "converse",
                seconds,  # Whole ones, because a client is kept for each timeout.
                modelId=self._aws.config.model,
                system=[{"text": f"{instructions}\n\nReply only by calling `{ANSWER_TOOL}` once."}],
                messages=[{"role": "user", "content": [{"text": prompt}]}],
                toolConfig={"tools": [{"toolSpec": tool}]},
                inferenceConfig={"maxTokens": MAX_TOKENS},
            )
        except Exception as error:  # On a malformed reply, botocore's parser can raise anything.
            cause = getattr(error, "code", None) or type(error.__cause__ or error).__name__
            log.warning("The model did not answer: %s", cause)
            return None
        return _answer(reply)


def _answer(reply: dict[str, Any]) -> dict[str, Any] | None:
    # Any other stop is a refusal, plain text, or a tool call that was cut short.
    if reply.get("stopReason") == "tool_use":
        for block in reply.get("output", {}).get("message", {}).get("content", []):
            call = block.get("toolUse", {})
            if call.get("name") == ANSWER_TOOL and isinstance(answer := call.get("input"), dict):
                return answer
    log.warning("The model gave no usable answer: it stopped with %s", reply.get("stopReason"))
    return None

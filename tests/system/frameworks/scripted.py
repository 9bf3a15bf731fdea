"""Runs a recipe with a scripted model: scripted.py FRAMEWORK RECIPE URL TOKEN CALLS.

The model makes each of the calls, one a turn, and then answers with the results that it was given.
This runs in the frameworks' own environment.
"""

import asyncio
import json
import runpy
import sys


def openai_agents(calls):
    from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

    def answer(call):
        outputs = [item["output"] for item in call.input if "output" in item]
        texts = [each if isinstance(each, str) else each[0]["text"] for each in outputs]
        return [assistant_message(json.dumps(texts))]

    turns = [[function_call(*call, call_id=f"call-{n}")] for n, call in enumerate(calls)]
    return ScriptedModel([*turns, ModelStep.respond(answer)])


def langgraph(calls):
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult

    class Scripted(BaseChatModel):
        @property
        def _llm_type(self):
            return "scripted"

        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, *_, **__):
            seen = [message.text for message in messages if message.type == "tool"]
            turn = AIMessage(json.dumps(seen))
            if len(seen) < len(calls):
                name, arguments = calls[len(seen)]
                call = {"name": name, "args": arguments, "id": f"call-{len(seen)}"}
                turn = AIMessage("", tool_calls=[call])
            return ChatResult(generations=[ChatGeneration(message=turn)])

    return Scripted()


def pydantic_ai(calls):
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    def turn(messages, _):
        parts = [part for message in messages for part in message.parts]
        seen = [part.model_response_str() for part in parts if part.part_kind == "tool-return"]
        if len(seen) < len(calls):
            return ModelResponse([ToolCallPart(*calls[len(seen)])])
        return ModelResponse([TextPart(json.dumps(seen))])

    return FunctionModel(turn)


def strands(calls):
    from strands.models import Model

    class Scripted(Model):
        def get_config(self):
            return {}

        def update_config(self, **_):
            pass

        def structured_output(self, *_, **__):
            raise NotImplementedError

        async def stream(self, messages, *_, **__):
            blocks = [block for message in messages for block in message["content"]]
            seen = [b["toolResult"]["content"][0]["text"] for b in blocks if "toolResult" in b]
            start, delta, stop = {}, {"text": json.dumps(seen)}, "end_turn"
            if len(seen) < len(calls):
                name, arguments = calls[len(seen)]
                start = {"toolUse": {"name": name, "toolUseId": f"call-{len(seen)}"}}
                delta, stop = {"toolUse": {"input": json.dumps(arguments)}}, "tool_use"
            yield {"messageStart": {"role": "assistant"}}
            yield {"contentBlockStart": {"start": start}}
            yield {"contentBlockDelta": {"delta": delta}}
            yield {"contentBlockStop": {}}
            yield {"messageStop": {"stopReason": stop}}

    return Scripted()


MODELS = {
    "OpenAI Agents SDK": openai_agents,
    "LangGraph": langgraph,
    "Pydantic AI": pydantic_ai,
    "Strands": strands,
}

if __name__ == "__main__":
    framework, recipe, url, token, calls = sys.argv[1:]
    run = runpy.run_path(recipe)["run"]
    answer = asyncio.run(run(MODELS[framework](json.loads(calls)), url, token, "Do the work."))
    print(f"\n{answer.strip()}")

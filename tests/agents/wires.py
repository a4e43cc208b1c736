"""The four APIs in which agents talk to a model: how to read a request, and how to answer one.

`tools` gives the declarations that the model can see, by name, and `results` what it was shown for each Dowse call.
"""

import json
import re

_DOWSE_CALL = "dowse_call_"
# In place of a tool's name, it has Codex's model print the declarations, which are in none of its requests.
LIST_TOOLS = "list tools"


def _is_dowse_tool(declared, name):
    """Agents add a prefix of their own, and some turn hyphens into underscores."""
    return "dowse" in declared and declared.replace("-", "_").endswith(f"_{name}".replace("-", "_"))


def _declared(tools, name):
    """The agent's name for a tool. One that it does not offer is called anyway, and the result says so."""
    return next((declared for declared in tools if _is_dowse_tool(declared, name)), name)


def _text(content):
    """Content as one string. A part that is not text is kept as JSON, since the model is sent it too."""
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text") or json.dumps(part) for part in content)


class Messages:
    """Anthropic's."""

    path = "/messages"

    def tools(self, request):
        looked_up = re.findall(r'"tool_name": "([^"]+)"', json.dumps(request["messages"]))
        tools = request.get("tools", [])
        return {tool["name"]: tool for tool in tools if not tool.get("defer_loading") or tool["name"] in looked_up}

    def results(self, request):
        contents = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
        blocks = [block for content in contents for block in content]
        return [_text(block["content"]) for block in blocks if block.get("tool_use_id", "").startswith(_DOWSE_CALL)]

    def call(self, request, number, name, arguments):
        declared, call_id = f"mcp__dowse__{name}", f"{_DOWSE_CALL}{number}"
        if declared not in self.tools(request) and f"look_up_{number}_" not in json.dumps(request["messages"]):
            declared, call_id, arguments = "ToolSearch", f"look_up_{number}_", {"query": f"select:{declared}"}
        block = {"type": "tool_use", "id": call_id, "name": declared, "input": {}}
        return self._turn(block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use")

    def say(self, text):
        return self._turn({"type": "text", "text": ""}, {"type": "text_delta", "text": text}, "end_turn")

    def _turn(self, block, delta, reason):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"m_{block.get('id')}", "role": "assistant", "model": "stand-in", "content": []}
        return [
            {"type": "message_start", "message": message | {"usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class Responses:
    """OpenAI's newer one. Codex has its model call tools from JavaScript, and this one prints all that it gets."""

    path = "/responses"

    def tools(self, request):
        tools = [*request.get("tools", []), *(tool for item in request["input"] for tool in item.get("tools", []))]
        return {tool["name"]: tool for group in tools for tool in group.get("tools", [group])}

    def results(self, request):
        outputs = [item for item in request["input"] if "output" in item]
        return [_text(item["output"]) for item in outputs if item["call_id"].startswith(_DOWSE_CALL)]

    def call(self, request, number, name, arguments):
        if name == LIST_TOOLS:
            script = 'text(ALL_TOOLS.filter((tool) => tool.name.startsWith("mcp__dowse")));'
        else:
            tool = f"mcp__dowse__{name.replace('-', '_')}"
            script = f"""
                const {{content, isError, ...rest}} = await tools.{tool}({json.dumps(arguments)});
                for (const part of content) text(part.text ?? part);
                if (Object.keys(rest).length) text(rest);
            """
        # Without the pragma, a slow call would come back as a promise of an answer.
        script = f'// @exec: {{"yield_time_ms": 120000}}\n{script}'
        return self._turn(
            {"type": "custom_tool_call", "call_id": f"{_DOWSE_CALL}{number}", "name": "exec", "input": script}
        )

    def say(self, text):
        return self._turn({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})

    def _turn(self, item):
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response"}},
        ]


class ChatCompletions:
    """OpenAI's older one."""

    path = "/chat/completions"

    def tools(self, request):
        return {tool["function"]["name"]: tool for tool in request.get("tools", [])}

    def results(self, request):
        return [_text(message["content"]) for message in request["messages"] if message["role"] == "tool"]

    def call(self, request, number, name, arguments):
        function = {"name": _declared(self.tools(request), name), "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"{_DOWSE_CALL}{number}", "type": "function", "function": function}
        return self._turn({"tool_calls": [call]}, "tool_calls")

    def say(self, text):
        return self._turn({"content": text}, "stop")

    def _turn(self, delta, reason):
        return [{"choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}]}]


class GenerateContent:
    """Google's."""

    path = ":streamGenerateContent"

    def tools(self, request):
        groups = request.get("tools", [])
        return {tool["name"]: tool for group in groups for tool in group.get("functionDeclarations", [])}

    def results(self, request):
        parts = [part for content in request["contents"] for part in content["parts"]]
        responses = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        return ["\n".join(map(str, response.values())) for response in responses]

    def call(self, request, number, name, arguments):
        # Gemini CLI adds this argument to the schema of every tool, so its model may send it.
        arguments = arguments | {"wait_for_previous": True}
        return self._turn({"functionCall": {"name": _declared(self.tools(request), name), "args": arguments}})

    def say(self, text):
        return self._turn({"text": text})

    def _turn(self, part):
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]

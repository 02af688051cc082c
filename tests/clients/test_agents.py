"""`planlint mcp`, with the client of the official SDK. Put @modelcontextprotocol/sdk into a folder on NODE_PATH."""

import json

import jsonschema
from commands import ask_as_agent, documented
from mock_history import LOGS


def test_every_tool():
    log = "missed-broadcast.zstd"
    calls = {
        "list_applications": ({}, log),
        "check": ({"input": log}, "[missed-broadcast]"),
        "summary": ({"input": log}, "slowest stages"),
        "query": ({"input": log, "id": 1}, "SortMergeJoin"),
        "stage": ({"input": log, "id": 0}, "median"),
        "compare": ({"old": log, "new": log}, "same"),
        "rule": ({"name": "missed-broadcast"}, "# missed-broadcast"),
    }
    registered = json.loads(documented("agents.md", "json"))["mcpServers"]["planlint"]
    command, _ = registered["args"]
    good = [(name, arguments) for name, (arguments, _) in calls.items()]
    session = ask_as_agent([*good, ("check", {"input": "missing"}), ("delete", {})], command, LOGS)
    assert session["server"]["name"] == registered["command"]
    *answers, failure, refusal = session["results"]
    for tool, answer in zip(session["tools"], answers, strict=True):
        arguments, words = calls[tool["name"]]
        jsonschema.validate(arguments, tool["inputSchema"], jsonschema.Draft202012Validator)
        assert tool["annotations"]["readOnlyHint"]
        assert not answer["isError"] and words in answer["content"][0]["text"]
    assert failure["isError"] and refusal == {"code": -32602}

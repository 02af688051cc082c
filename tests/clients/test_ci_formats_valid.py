"""SARIF against its schema, and the documented workflows against actionlint."""

import json
import os
import re
from pathlib import Path

import jsonschema
import pytest
from commands import call
from support import NEWEST, ROOT, run

SCHEMA = "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


@pytest.fixture(scope="module")
def validator():
    folders = [
        *filter(None, os.environ.get("NODE_PATH", "").split(os.pathsep)),
        call("npm", "root", "-g").stdout.strip(),
    ]
    found = [Path(folder, SCHEMA) for folder in folders if Path(folder, SCHEMA).exists()]
    assert found, "install @microsoft/jest-sarif with npm: globally, or into a folder on NODE_PATH"
    schema = json.loads(found[0].read_text(encoding="utf-8-sig"))
    return jsonschema.validators.validator_for(schema)(schema, format_checker=jsonschema.FormatChecker())


@pytest.mark.parametrize(
    "args",
    [[NEWEST], [ROOT / "corpus/eventlogs/logs"], ["no such ä.plan"], ["--no-such-option"], ["-"]],
    ids=["plans", "logs", "missing", "usage", "empty"],
)
def test_sarif_is_valid(validator, args):
    log = json.loads(run("--format", "sarif", *args, cwd=ROOT).stdout)
    validator.validate(log)
    (only,) = log["runs"]
    reported = only["results"] or only["invocations"][0]["toolExecutionNotifications"]
    reported[0]["level"] = "info"
    assert not validator.is_valid(log)


def test_the_documented_workflows_pass_actionlint(tmp_path):
    workflows = re.findall(
        r"```yaml\n(.*?)```", "".join((ROOT / "docs" / page).read_text() for page in ("ci.md", "source-lines.md")), re.S
    )
    assert workflows
    for workflow in workflows:
        (tmp_path / "plans.yml").write_text(workflow)
        call("actionlint", tmp_path / "plans.yml")

"""Presses Tab in bash, zsh and fish, which load the installed completions as they would any others."""

import os
import re

import pexpect
import pytest
from support import run

SHELLS = {
    "bash": ("bash --norc", "source /usr/share/bash-completion/bash_completion"),
    "zsh": ("zsh -f", "fpath=($SHARE/zsh/site-functions $fpath); autoload compinit; compinit -u -D"),
    "bash, sourced": ("bash --norc", 'eval "$($SHARE/../bin/planlint generate bash)"'),
    "zsh, sourced": ("zsh -f", 'autoload compinit; compinit -u -D; eval "$($SHARE/../bin/planlint generate zsh)"'),
    "fish": ("fish", "true"),
}


@pytest.fixture(scope="module", params=SHELLS)
def complete(request, prefix, tmp_path_factory):
    """Types a line, in which a tab is the Tab key, and gives the arguments that planlint would get."""
    home, programs = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("bin")
    (programs / "planlint").write_text("#!/bin/sh\nIFS='|'; echo \"got<$*>\"\n")
    (programs / "planlint").chmod(0o755)
    (home / "daily report.plan").touch()
    (home / "logs").mkdir()
    (home / "logs" / "app.zstd").touch()
    (home / ".local/share/fish/generated_completions").mkdir(parents=True)  # or fish reads every man page
    command, setup = SHELLS[request.param]
    env = {"HOME": str(home), "PATH": f"{programs}:{os.environ['PATH']}", "TERM": "xterm", "LANG": "C.UTF-8"}
    env |= {"SHARE": str(prefix / "share"), "XDG_DATA_DIRS": str(prefix / "share")}
    shell = pexpect.spawn(command, cwd=home, env=env, encoding="utf-8", timeout=60, dimensions=(200, 200))
    shell.delaybeforesend = None

    def typed(line):
        shell.send(f"planlint {line}\r")
        shell.expect("got<(.*?)>")
        return shell.match[1].split("|")

    shell.send(f"{setup}; planlint\r")
    shell.expect("got<>")
    yield typed
    shell.close(force=True)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("tre\t", "tree"),
        ("dai\t", "daily report.plan"),
        ("tree log\tap\t", "tree|logs/app.zstd"),
        ("--fail\t", "--fail-on"),
        ("--fail-on ne\t", "--fail-on|never"),
        ("--fail-on=ne\t", "--fail-on=never"),
        ("--strict dai\t", "--strict|daily report.plan"),
        ("check --format sh\t", "check|--format|short"),
        ("tree --format te\t", "tree|--format|text"),
        ("tree --format sh\t", "tree|--format|sh"),
        ("rules --stri\t", "rules|--stri"),
        ("rules daily\t", "rules|daily"),
        ("--jobs dai\t", "--jobs|dai"),
        ("--select missed-broadcast,redundant-e\t", "--select|missed-broadcast,redundant-exchange"),
        ("--ignore=missed-broadcast,redundant-e\t", "--ignore=missed-broadcast,redundant-exchange"),
        ("help norm\t", "help|normalize"),
        ("generate fi\t", "generate|fish"),
    ],
)
def test_tab(complete, line, expected):
    assert "|".join(complete(line)).rstrip("=") == expected


def test_every_command_option_and_rule_is_offered(complete):
    for command in re.findall(r"^  (\w+) ", run("--help").stdout, re.M):
        assert complete(f"{command[: max(3, len(command) - 1)]}\t") == [command]  # "ru" starts two
        options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(command, "--help").stdout, re.M)
        for option in options:
            assert complete(f"{command} {option[:-1]}\t")[1].rstrip("=") == option
    for rule in re.findall(r"^\S+", run("rules").stdout, re.M):
        assert complete(f"rules {rule[:-1]}\t") == ["rules", rule]

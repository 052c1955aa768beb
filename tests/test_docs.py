"""The manual is held to the product."""

import os
import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from compose_tf.apps.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("compose_tf/shipped/*/README.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_python_examples_run(page):
    examples = blocks(ROOT / page, "python")
    assert examples
    for example in examples:
        exec(example, {})


def test_the_readmes_commands_print_what_it_shows(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    sessions = "".join(blocks(ROOT / "README.md", "console"))
    examples = re.findall(r"^\$ compose-tf (.*)\n((?:[^$].*\n)*)", sessions, re.MULTILINE)
    assert len(examples) >= 4
    for command, shown in examples:
        result = CliRunner().invoke(main, shlex.split(command, comments=True))
        assert result.exit_code == 0, result.output
        assert result.stdout.startswith(shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current():
    """`make reference` rewrites it."""
    text = "# Commands\n\nThis page is generated from `--help`.\n"
    for name in COMMANDS:
        command = main.get_command(None, name)
        context = click.Context(command, info_name=f"compose-tf {name}", terminal_width=96)
        text += f"\n## {name}\n\n```text\n{command.get_help(context)}\n```\n"
    page = ROOT / "docs" / "commands.md"
    if os.environ.get("WRITE_REFERENCE"):
        page.write_text(text, encoding="utf-8")
    assert page.read_text(encoding="utf-8") == text

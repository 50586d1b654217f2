"""The manual names every command, option and setting, its links lead somewhere, and its commands run."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from annotator.cli import COMMANDS, make_parser

ROOT = Path(__file__).resolve().parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
MANUAL = "\n".join(PAGES.values())
# These keep running, or take long; tests of their own run them.
RUN_ELSEWHERE = re.compile(r"serve|worker|test|bench|install-encoder|lexicon (build|reproduce)|.* --evaluate")


def options(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for inner in action.choices.values():
                yield from options(inner)
        elif action.option_strings and action.dest != "help":
            yield action.option_strings


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def examples(text):
    """The arguments of each command in a page's code blocks."""
    blocks = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    lines = re.findall(r"^(?:opinionate|\./run) +([^#&\n ][^#&\n]*)", blocks, re.MULTILINE)
    return [shlex.split(line) for line in lines if not RUN_ELSEWHERE.match(line)]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_and_its_options_are_documented(command):
    assert re.search(rf"(opinionate|\./run) {command}\b", MANUAL)
    missing = [
        names for names in options(make_parser(command)) if not any(re.search(rf"[`\s[]{n}\b", MANUAL) for n in names)
    ]
    assert missing == []


def test_each_setting_is_documented():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("annotator/**/*.py"))
    settings = set(re.findall(r'"(OPINIONATE_\w+|DATABASE_URL|REDIS_URL)"', source))
    assert len(settings) > 5
    assert [name for name in settings if name not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(PAGES[path]), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES if page.parent != ROOT and page.name not in PAGES[ROOT / "README.md"]] == []


# The tutorial has a test of its own.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(PAGES[page]) and page.stem != "tutorial"], ids=lambda path: path.name
)
def test_the_examples_run(page, data, tmp_path):
    sample = ROOT / "annotator" / "sample" / "reviews.jsonl"
    (tmp_path / "annotator" / "sample").mkdir(parents=True)
    for name in ("annotator/sample/reviews.jsonl", "study.jsonl", "new.jsonl", "finished.jsonl"):
        shutil.copy(sample, tmp_path / name)
    shutil.copy(data / "dsrc" / "DarmstadtServiceReviewCorpus.zip", tmp_path)
    shutil.copy(data / "general-inquirer" / "terms.tsv", tmp_path)
    (tmp_path / "second-annotator").mkdir()
    (tmp_path / "second-annotator" / "work.jsonl").write_text('{"text": "Fine.", "annotations": [{"by": "x"}]}')
    for name in ("hotels.csv", "reviews.csv"):
        (tmp_path / name).write_text("hotel,text\nHarbour,The room was lovely.\n")
    for name in ("first.tsv", "second.tsv", "rest16_quad_train.tsv"):
        (tmp_path / name).write_text("too dear .\t-1,-1 RESTAURANT#PRICES 0 0,2\n")
    (tmp_path / "wide.csv").write_text("text,A1,A2,A3\nThe room was lovely.,pos,pos,neg\nIt was cold.,neg,neg,neg\n")
    (tmp_path / "long.csv").write_text("item,worker,sentiment\n1,a,pos\n1,b,pos\n2,a,neg\n2,b,pos\n")
    commands = examples(PAGES[page])
    if any(arguments[0] in ("backup", "export") for arguments in commands):
        commands[:0] = [["merge", "study.jsonl", "-o", "gold.jsonl"], ["import", "Hotels", "gold.jsonl"]]
    for arguments in commands:
        # A restore goes into an empty installation.
        env = {"OPINIONATE_HOME": str(tmp_path / ("new" if "restore" in arguments else "home")), "DATABASE_URL": ""}
        command = [sys.executable, "-P", "-m", "annotator", *arguments]
        result = subprocess.run(command, cwd=tmp_path, env=os.environ | env, capture_output=True, text=True)
        assert result.returncode == 0, (arguments, result.stderr)

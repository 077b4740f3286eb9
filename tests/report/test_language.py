"""The catalogue has every message once, with the same fields in both languages."""

import ast
import re
import tomllib
from string import Formatter

from helpers import ROOT

from textfs_cli.report.language import chinese_messages

PACKAGE = ROOT / "textfs_cli"
LITERAL = r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""


def used_messages():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = getattr(getattr(node, "func", None), "id", "")
            if name == "tr" and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value
            if name == "tr_count" and isinstance(node.args[1], ast.Constant):
                yield "{n} " + node.args[1].value
    for path in (PACKAGE / "report/templates").iterdir():
        text = path.read_text("utf-8")
        yield from map(ast.literal_eval, re.findall(rf"\btr\(\s*{LITERAL}", text))
        yield from ("{n} " + ast.literal_eval(noun) for noun in re.findall(rf"\| ?counted\({LITERAL}", text))


def fields(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name}


def test_every_message_has_its_chinese():
    assert sorted(set(used_messages()) - chinese_messages().keys()) == []


def test_a_translation_keeps_the_fields():
    assert [english for english, zh in chinese_messages().items() if fields(english) != fields(zh)] == []


def test_no_message_is_translated_in_two_ways():
    for path in (PACKAGE / "report/chinese").glob("*.toml"):
        assert tomllib.loads(path.read_text("utf-8")).items() - chinese_messages().items() == set()

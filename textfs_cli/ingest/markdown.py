"""Markdown to the text that it shows.

Forgiving, where CommonMark is not: it would leave the asterisks in `**摘要：**本文`, and take a paragraph
indented by four spaces for code. Every repeat is bounded or ends at its own opener, so the time is linear.
"""

import html
import re
from itertools import pairwise
from textwrap import dedent

from textfs_cli.ingest.paper.front_matter import has_prose
from textfs_cli.ingest.paper.labels import cut_blocks
from textfs_cli.ingest.paper.mastheads import is_masthead

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+) *\n(?=[\w-]+ *[:：=]|#)(.{0,20000}?)\n(?:\1|\.\.\.) *(?:\n|\Z)", re.DOTALL
)
_ENTRY = re.compile(r"([\w-]+) *[:：=] *(.*)")
# In a list of people with their details: `- name: Ann Lee`, or `{ name = "Ann Lee", orcid = "…" }`.
_NAME = re.compile(r"(?:^- |\A|\{ ?)name ?[:=] *(\"[^\"\n]*\"|[^\n,{}]+)", re.MULTILINE)
_FENCE = re.compile(r" {0,3}(`{3,}+|~{3,}+|\$\$(?=\s*$))[^`]*$")
_HEADING = re.compile(r" {0,3}(#{1,6})(?: +|(?=[^\x00-\x7f]))(.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,}) *$")
# Rules, the line under a table's header, and the definitions of links and footnotes.
_UNPRINTED = re.compile(r"[-*_=|: ]{3,}$| {0,3}\[\^[^\]]+\]:| {0,3}\[[^\]]+\]: *\S+(?: \".*\")? *$")
_QUOTE = re.compile(r"^ {0,3}(?:> ?)+")
_BULLET = re.compile(r"\s*+[-*+] +(?:\[[ x]\] )?")
_INLINE = [
    (re.compile(pattern), shown)
    for pattern, shown in (
        (r"!\[[^\[\]]*\]\([^()]*\)|\[\^\w+\]|<https?://[^<>]*>|\$\$[^$]*\$\$|<sup>[^<]*</sup>", ""),
        (r"\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*+\)|\[[A-Za-z][^\[\]]*\])", r"\1"),
        (r"<br ?/?>", " "),
        (r"</?[a-z][a-z\d]*+(?: [^<>]*=[^<>=]*)?/?>|\*{2,3}|~~|`+", ""),
        (r"(?<!\\)\*(?=\S)([^*]*[^*\s\\])\*", r"\1"),
        (r"(?<![A-Za-z\d_\\])(_{1,3})(?=[^\s_])([^_]*)\1(?![A-Za-z\d])", r"\2"),
        (r"\\([^\w\s]|_)", r"\1"),
    )
]
_HAS_MARKUP = re.compile(r"[\[<$*~`_\\&]").search


def split_front_matter(source: str) -> tuple[dict[str, str], str]:
    """The top-level entries of YAML or TOML front matter, a list as its items with `;`, and the rest."""
    found = _FRONT_MATTER.match(source)
    if not found:
        return {}, source
    entries: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in found[2].split("\n"):
        if entry := _ENTRY.match(line):
            lines = entries[entry[1].lower()] = [entry[2].strip()]
        elif not line.startswith("#"):
            lines.append(line.rstrip())
    return {key: _read_value(lines) for key, lines in entries.items()}, source[found.end() :]


def _read_value(lines: list[str]) -> str:
    block = dedent("\n".join(lines[1:] if lines[0] in ("", "|", "|-", ">", ">-") else lines))
    text = "\n".join(map(str.strip, block.split("\n"))).strip()
    if names := _NAME.findall(block):
        items = names
    elif text.startswith("- "):
        items = text[2:].split("\n- ")
    elif text.startswith("[") and text.endswith("]"):
        items = re.findall(r"\"[^\"]*\"|'[^']*'|[^,，\s][^,，]*", text[1:-1])
    else:
        return text.strip("\"'")
    return "; ".join(item.strip("\"' ") for item in items)


def strip_markup(source: str) -> tuple[str, str]:
    """The heading that the text starts with, if any, and the text. Its sections' headings keep one `#`."""
    lines: list[str] = []
    levels: dict[int, int] = {}  # of the headings, by line
    for line in _without_code(_without_comments(source).split("\n")):
        line = _QUOTE.sub("", line)
        if heading := _HEADING.match(line):
            levels[len(lines)] = len(heading[1])
            lines.append(_strip_inline(heading[2].rstrip("# ")))
        elif _UNDERLINE.match(line) and lines and 0 < len(lines[-1].strip()) < 100 and "。" not in lines[-1]:
            levels.setdefault(len(lines) - 1, 1 if "=" in line else 2)
        elif _UNPRINTED.match(line):
            lines.append("")
        elif line.lstrip().startswith("|"):
            lines.append("\n" + "\t".join(_strip_inline(cell.strip()) for cell in line.split("|")).strip())
        elif bullet := _BULLET.match(line):
            lines.append("\n" + _strip_inline(line[bullet.end() :]))
        else:
            lines.append(_strip_inline(line))

    title = ""
    for first, second in pairwise(list(levels)):  # converters from PDF make a heading of the journal's name
        if not is_masthead(lines[first].strip()) or has_prose("\n".join(lines[first:second])):
            break
        del levels[first]
    if levels:
        first = min(levels)
        is_first_line = not any(map(str.strip, lines[:first]))
        if _is_title(lines[first], levels[first], is_first_line=is_first_line, top=min(levels.values())):
            title = lines[first].strip()
            del levels[first]
    top = min(levels.values(), default=0)
    for index, level in levels.items():
        lines[index] = f"\n{'# ' if level == top else ''}{lines[index].strip()}\n"
    return title, "\n".join(lines)


def _is_title(heading: str, level: int, *, is_first_line: bool, top: int) -> bool:
    """Whether the first heading is the title, and not a section's."""
    block = cut_blocks(f"\n# {heading}")[-1]
    return level == top and (level == 1 or is_first_line) and not (block.name or block.number)


def _without_comments(source: str) -> str:
    shown, *pieces = source.split("<!--")
    return shown + "".join(piece.partition("-->")[2] if "-->" in piece else piece for piece in pieces)


def _without_code(lines: list[str]) -> list[str]:
    """Drop fenced code and formulas. A fence that is never closed hides nothing."""
    kept: list[str] = []
    fence, start = "", 0
    for line in lines:
        found = _FENCE.match(line)
        if found and fence and found[1].startswith(fence):
            fence, kept[start:] = "", [""]
        elif found and not fence:
            fence, start = found[1], len(kept)
        else:
            kept.append(line)
    return kept


def _strip_inline(line: str) -> str:
    if not _HAS_MARKUP(line):
        return line
    for pattern, shown in _INLINE:
        line = pattern.sub(shown, line)
    return html.unescape(line)

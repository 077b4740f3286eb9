"""Where an abstract ends. The keywords after it are no guide, since they may be withheld."""

import re
from dataclasses import replace

from textfs_cli.ingest.paper.labels import Block
from textfs_cli.text.lines import SENTENCE_ENDS, has_han, is_chinese, runs_on

_LONGEST = 12_000  # characters; a thesis has pages of it
# Ends each paragraph of an abstract whose extent the format shows, so that it stands on one line.
PARAGRAPH_END = "\u2029"
# 目的：, 【方法】, Results:
_STEP = re.compile(
    r"[【\[]?(?:目的|方法|结果|结论|(?:Background|Objective"
    r"|Purpose|Aim|Method|Result|Conclusion)s?)[:：】\]\s]"
)
_PADDING = "#:： \n\u3000"
_FRONT_MATTER = ("abstract", "catalogue", "text", "contents", "introduction")


def take_abstract(block: Block, following: Block | None) -> tuple[str, str]:
    """The abstract that a block starts with, and the text after it.

    It is one paragraph, or one for each of aim, method and so on, unless the next block shows where it ends.
    """
    text = block.text.lstrip()
    if PARAGRAPH_END in block.text:
        abstract = text.partition("\n")[0]
        return abstract.replace(PARAGRAPH_END, "\n\n"), text[len(abstract) :]
    is_closed = following is not None and len(text) <= _LONGEST and _closes(block, following)
    lines = text.split("\n", -1 if is_closed else 60)[: None if is_closed else 60]
    if len(lines) == 1:
        return text, ""
    wrapped = runs_on([("" if block.stands_alone else block.label.strip()) + lines[0], *lines[1:]])
    chinese = is_chinese(lines[0])
    end = 1
    for index, line in enumerate(map(str.strip, lines[1:]), 1):
        if not line:
            continue
        starts_sentence = not wrapped[index - 1] or lines[index - 1].rstrip()[-1] in SENTENCE_ENDS
        if line[0] == "©":
            break
        # A change of language starts the translated title, or the paper itself.
        if (starts_sentence or not chinese) and len(line) > 20 and has_han(line) != chinese:
            break
        if (index == end and wrapped[index - 1]) or _STEP.match(line):
            end = index + 1
        elif not is_closed:
            break
        elif line[-1] in SENTENCE_ENDS:
            end = index + 1
    abstract = "\n".join(lines[:end])
    return abstract, text[len(abstract) :]


def join_steps(blocks: list[Block]) -> list[Block]:
    """Merge the steps of an abstract, from its aim to its conclusions, where they look like sections."""
    start = next((index for index, block in enumerate(blocks) if block.kind == "abstract"), 0)
    later = blocks[start + 1 : start + 7] if start else []
    count = next((count for count, block in enumerate(later, 1) if block.kind == "conclusion"), 0)
    if not count or any(step.number for step in later[:count]) or PARAGRAPH_END in blocks[start].text:
        return blocks
    abstract, steps = blocks[start], later[:count]
    is_structured = steps[0].kind == "stock heading" or _STEP.search(abstract.text, 0, 500)
    if not abstract.text.strip() and count > 1:
        text = "".join(f"\n{step.label.strip(_PADDING)}: {step.text.strip()}" for step in steps)
    elif is_structured and not any(step.stands_alone or step.kind == "introduction" for step in steps):
        text = abstract.text + "".join(step.label + step.text for step in steps)
    else:
        return blocks
    return [*blocks[:start], replace(abstract, text=text), *blocks[start + 1 + count :]]


def _closes(block: Block, following: Block) -> bool:
    if following.kind in _FRONT_MATTER:
        return True
    is_chapter = following.number[:1] in ("第", "C") or "#" in block.label
    return block.stands_alone and is_chapter

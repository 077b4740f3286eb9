"""Running text to introduction, body and conclusion."""

import re

from textfs_cli.ingest.labels import Block, Kind
from textfs_cli.text.lines import unwrap

_NUMERALS = (
    "0 1 2 3 4 5 6 7 8 9 10 11 12",
    "一 二 三 四 五 六 七 八 九 十 十一",
    "I II III IV V VI VII VIII IX X XI",
)
_SUCCESSORS = {
    this: following
    for numerals in map(str.split, _NUMERALS)
    for this, following in zip(numerals, numerals[1:], strict=False)
}
_NUMERAL = re.compile(r"\d+|[一二三四五六七八九十]+|[IVX]+")
_SENTENCE_END = re.compile(r"[。！？][”）]?|(?<=[a-z]{3})[.?!] (?=[A-Z])")
_SHORTEST_PARAGRAPH = 40  # characters; a shorter line with no full stop is a heading or a signature
_LONGEST_UNDIVIDED = 300


def divide(blocks: list[Block], keep_spaces: bool) -> tuple[str, str, str]:
    """The introduction, body and conclusion. Without a heading, the first or last paragraph stands in."""
    opening, closing = _find_introduction(blocks), _find_conclusion(blocks)
    closing = range(max(closing.start, opening.stop), closing.stop)
    introduction = _join([blocks[index] for index in opening], keep_spaces)
    conclusion = _join([blocks[index] for index in closing], keep_spaces)
    body = _join(
        [b for index, b in enumerate(blocks) if index not in opening and index not in closing], keep_spaces
    )

    if not (opening or closing) and "\n" not in body:
        return _divide_paragraph(body)
    if not body and introduction.count("\n") > 2:  # nothing marks where the introduction ends
        body, introduction = introduction, ""
    spare = 0 if not (opening or closing) else 1  # a paper with sections keeps a body
    if not introduction and body.count("\n") > 2 * spare - 1:
        introduction, body = _take_first(body)
    if not conclusion and body and body.count("\n") >= 2 * spare:
        body, conclusion = _take_last(body)
    return introduction, body, conclusion


def _join(blocks: list[Block], keep_spaces: bool) -> str:
    pieces = []
    for block in blocks:
        # A heading that names the subject stays. One that any paper could have is in no part.
        is_kept = block.kind is Kind.HEADING
        pieces.append(f"{block.number.strip()} {block.label}{block.text}" if is_kept else block.text)
    return unwrap("\n\n".join(pieces), keep_spaces)


def _find_introduction(blocks: list[Block]) -> range:
    """The section under an early introduction heading, or else the little that precedes all headings."""
    total = sum(len(block.text) for block in blocks)
    before = 0
    for index, block in enumerate(blocks):
        if block.kind is Kind.INTRODUCTION:
            return range(index, _end_of_section(blocks, index))
        before += len(block.text)
        if index and before > total / 3:
            break
    lead = len(blocks[0].text.strip())
    return range(1 if len(blocks) > 2 and _SHORTEST_PARAGRAPH < lead < total / 4 else 0)


def _find_conclusion(blocks: list[Block]) -> range:
    """The last sections that conclude, if they come late; or else a closing discussion."""
    total = sum(len(block.text) for block in blocks)
    for kind in (Kind.CONCLUSION, Kind.DISCUSSION):
        start = max((index for index, block in enumerate(blocks) if block.kind is kind), default=0)
        if not start:
            continue
        end = _end_of_section(blocks, start, to_end=True)
        after = sum(len(block.text) for block in blocks[end:] if block.kind is not Kind.APPENDIX)
        if after <= total / 4:
            while blocks[start - 1].kind is Kind.CONCLUSION:
                start -= 1
            return range(start, end)
    return range(0)


def _end_of_section(blocks: list[Block], start: int, to_end: bool = False) -> int:
    """The next heading of the same rank. Numbered items inside the section look like headings too."""
    number = blocks[start].number
    wanted = _NUMERAL.sub(lambda numeral: _SUCCESSORS.get(numeral[0], ""), _plain(number), count=1)
    later = range(start + 1, len(blocks))
    for index in later:
        block = blocks[index]
        if (number and _plain(block.number) == wanted) or block.kind is Kind.APPENDIX:
            return index
    for index in later:
        if not to_end or (not number and blocks[index].kind is Kind.STOCK_HEADING):
            return index
    return len(blocks)


def _plain(number: str) -> str:
    return "".join(number.split()).rstrip(".、，:")


def _is_paragraph(line: str) -> bool:
    return len(line) >= _SHORTEST_PARAGRAPH or line[-1:] in "。.！!？?"


def _take_first(text: str) -> tuple[str, str]:
    """The first real paragraph, with any short lines before it, and the rest."""
    lines = text.split("\n", 5)
    end = next((index for index, line in enumerate(lines[:-1]) if _is_paragraph(line)), 0) + 1
    return "\n".join(lines[:end]), "\n".join(lines[end:])


def _take_last(text: str) -> tuple[str, str]:
    """The rest, and the last real paragraph. Short lines after it stay with the rest."""
    lines = text.rsplit("\n", 8)
    real = (index for index in range(len(lines) - 1, 0, -1) if _is_paragraph(lines[index]))
    last = lines.pop(next(real, -1))
    return "\n".join(lines), last


def _divide_paragraph(text: str) -> tuple[str, str, str]:
    """Long text that has lost its line ends opens and closes with a sentence."""
    if len(text) > _LONGEST_UNDIVIDED:
        ends = [found.end() for found in _SENTENCE_END.finditer(text, 0, len(text) - 2)]
        if len(ends) > 1:
            return text[: ends[0]].strip(), text[ends[0] : ends[-1]].strip(), text[ends[-1] :].strip()
    return "", text, ""

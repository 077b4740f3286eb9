"""Running text to introduction, body and conclusion."""

import re
from itertools import pairwise

from textfs_cli.ingest.paper.bylines import drop_closing_credits
from textfs_cli.ingest.paper.labels import Block
from textfs_cli.text.lines import unwrap

_NUMERALS = (
    "0 1 2 3 4 5 6 7 8 9 10 11 12",
    "一 二 三 四 五 六 七 八 九 十 十一",
    "壹 贰 参 肆 伍 陆 柒 捌 玖 拾",
    "I II III IV V VI VII VIII IX X XI",
)
_SUCCESSORS = dict(pair for numerals in _NUMERALS for pair in pairwise(numerals.split()))
_NUMERAL = re.compile(r"\d+|[一二三四五六七八九十壹贰参肆伍陆柒捌玖拾]+|[IVX]+")
# 。”, or the stop in "wheat. The" but not in "Dr. Lee"
_SENTENCE_END = re.compile(r"[。！？][”）]?|[.?!](?<=[a-z]{3}.) (?=[A-Z])")
# ①某某：《小麦》，第12页。
_FOOTNOTE = re.compile(
    r"\n[^\S\n]*+[①-⑳](?:.{0,200}\d ?页|(?=.{0,80}《).{0,200}\d ?(?:年版?|期))[。.]?[^\S\n]*+(?![^\n])"
)
_SHORTEST_PARAGRAPH = 40  # characters; a shorter line with no full stop is a heading or a signature
_LONGEST_UNDIVIDED = 300
_LONG_SENTENCE = 200


def divide(sections: list[Block], is_paper: bool, keep_spaces: bool) -> tuple[str, str, str]:
    """The introduction, body and conclusion. Where no heading names one, a paragraph stands in for it."""
    if len(sections) == 1:
        return divide_unheaded(sections[0].text, is_paper, keep_spaces)
    opening, closing = _find_introduction(sections), _find_conclusion(sections)
    closing = range(max(closing.start, opening.stop), closing.stop)
    middle = [
        section for index, section in enumerate(sections) if index not in opening and index not in closing
    ]
    introduction, body, conclusion = (
        _join(part, keep_spaces)
        for part in (sections[opening.start : opening.stop], middle, sections[closing.start : closing.stop])
    )
    if not body:
        introduction, body = _end_introduction(introduction)
    body, conclusion = drop_closing_credits(body, is_paper), drop_closing_credits(conclusion, is_paper)

    if not (opening or closing):
        return _divide_by_paragraphs(body)
    # A short paper with sections keeps its body.
    if not introduction and body.count("\n") >= 2:
        introduction, body = _take_first(body)
    if not conclusion and body.count("\n") >= 2:
        body, conclusion = _take_last(body)
    return introduction, body, conclusion


def divide_unheaded(text: str, is_paper: bool, keep_spaces: bool) -> tuple[str, str, str]:
    """The introduction, body and conclusion of a text that has no headings."""
    if not text:
        return "", "", ""
    return _divide_by_paragraphs(drop_closing_credits(_unwrap("\n" + text, keep_spaces), is_paper))


def _divide_by_paragraphs(text: str) -> tuple[str, str, str]:
    if "\n" not in text:
        return _divide_paragraph(text)
    introduction, rest = _take_first(text)
    return introduction, *_take_last(rest)


def _join(sections: list[Block], keep_spaces: bool) -> str:
    if not sections:
        return ""
    # A heading that names the subject stays. One that any paper could have is in no part.
    texts = [(each.label if each.kind == "heading" else "\n\n") + each.text for each in sections]
    return _unwrap("".join(texts), keep_spaces)


def _unwrap(text: str, keep_spaces: bool) -> str:
    return unwrap(_FOOTNOTE.sub("", text) if "①" in text else text, keep_spaces)


def _find_introduction(sections: list[Block]) -> range:
    """The section under an early introduction heading, or else the little that precedes all headings."""
    total = sum(len(section.text) for section in sections)
    before = 0
    for index, section in enumerate(sections):
        if section.kind == "introduction":
            return range(index, _find_successor(sections, index, section.number) or index + 1)
        before += len(section.text)
        if index and before > total / 3:
            break
    lead = len(sections[0].text.strip())
    return range(len(sections) > 2 and _SHORTEST_PARAGRAPH < lead < total / 4)


def _find_conclusion(sections: list[Block]) -> range:
    """The last section that concludes, if little follows it; or else a closing discussion."""
    for kind in ("conclusion", "discussion"):
        start = max((index for index, section in enumerate(sections) if section.kind == kind), default=0)
        if not start:
            continue
        # Numbered findings look like headings, so a number must be the next of the paper's own to end it.
        number = next((section.number for section in sections[start::-1] if section.number), "")
        unnumbered = (i for i in range(start + 1, len(sections)) if sections[i].number[:1] in ("", "第", "C"))
        end = min(_find_successor(sections, start, number) or len(sections), next(unnumbered, len(sections)))
        after = sum(len(section.text) for section in sections[end:] if section.kind != "appendix")
        if after <= sum(len(section.text) for section in sections) / 4:
            is_outlook = sections[start].name == "展望" and sections[start - 1].kind == "conclusion"
            return range(start - is_outlook, end)
    return range(0)


def _find_successor(sections: list[Block], start: int, number: str) -> int:
    """Where the section that is numbered next after `number` stands, or 0."""
    wanted = _NUMERAL.sub(lambda numeral: _SUCCESSORS.get(numeral[0], "?"), number, count=1)
    later = range(start + 1, len(sections)) if number else ()
    return next((index for index in later if sections[index].number == wanted), 0)


def _end_introduction(text: str) -> tuple[str, str]:
    """End an introduction that runs on to the conclusion: at a line like a heading, or else early."""
    lines = text.split("\n")
    headings = (index for index in range(1, len(lines) - 1) if not _is_paragraph(lines[index]))
    end = next(headings, 1 if len(lines) > 4 else len(lines))
    return "\n".join(lines[:end]), "\n".join(lines[end:])


def _is_paragraph(line: str) -> bool:
    return len(line) >= _SHORTEST_PARAGRAPH or line[-1:] in "。.！!？?"


def _take_first(text: str) -> tuple[str, str]:
    """The first real paragraph with any short lines before it, and the rest."""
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
    stop = len(text) - 2
    if len(text) > _LONGEST_UNDIVIDED and (first := _SENTENCE_END.search(text, 0, stop)):
        # The last sentence is nearly always short, which spares a search of the whole text.
        for start in (max(first.end(), stop - _LONG_SENTENCE), first.end()):
            if ends := [found.end() for found in _SENTENCE_END.finditer(text, start, stop)]:
                return (
                    text[: first.end()].strip(),
                    text[first.end() : ends[-1]].strip(),
                    text[ends[-1] :].strip(),
                )
    return "", text, ""

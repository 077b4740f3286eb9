"""Which paragraphs make up the abstract, in the formats that record how each is set."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from textfs_cli.ingest.paper.abstracts import PARAGRAPH_END
from textfs_cli.ingest.paper.mastheads import squeeze
from textfs_cli.ingest.paper.paragraph_kinds import (
    ABSTRACT_LABEL,
    AFTER_ABSTRACT,
    ANNOUNCES,
    CITES,
    CLOSING_CITATION,
    IS_LATE_STEP,
    IS_OPENING_STEP,
    LICENCE,
    NOTICE,
    OTHER_SUMMARY,
    RUN_IN_SECTION,
    SECTION,
    SENTENCE_END,
    STEP,
    SUBJECT_CODES,
    breaks_off,
    concludes,
    is_aside,
    is_bare_keywords,
    is_keywords,
    is_prose,
    is_step_label,
    without_label,
)
from textfs_cli.ingest.paper.titles import Passage
from textfs_cli.text.lines import end_latin_line, has_han, is_chinese

_FRONT = 150  # paragraphs in which an abstract may start
_REACH = 40  # paragraphs over which it may be spread, with those of sidebars
_SHORTEST_LABELLED = 20  # bytes, with the label
_SHORTEST = 250  # bytes of an abstract with no label
_SHORTEST_BRIEF = 100  # if keywords follow at once
_LONGEST = 5000  # bytes
_THESIS_ABSTRACT_PAGES = 5
# Between the heading and the text of a thesis's abstract: 学生：某某　指导教师：某某, Ann Lee, B.Sc.
_THESIS_CREDIT = re.compile(
    r"[^。，]{0,40}(?:指导[教老]师|(?:导师|学生|研究生|作者|姓名|专业)[:：])[^。，]{0,30}"
    r"|.{5,40}, (?:[BM]|Ph)\.(?: ?[A-Z][a-z]{0,2}\.){1,2}"
).fullmatch


class Marked(NamedTuple):
    passages: list[Passage]
    is_guess: bool  # Only its type and place suggest that the abstract is one.


class _Span(NamedTuple):
    numbers: list[int]  # of the paragraphs, among which may stand others
    is_closed: bool  # What follows can only follow an abstract.


def mark_abstracts(
    passages: Sequence[Passage], body_size: float, *, chinese: bool, is_thesis: bool
) -> Marked:
    """Make one labelled paragraph of each abstract, and move behind it what stood in between."""
    marked = list(passages)
    languages: set[bool] = set()
    for start in range(min(len(marked), _FRONT)):
        if (
            len(languages) < 2
            and start < len(marked)
            and (span := _labelled(marked, start, body_size, is_thesis))
        ):
            language = is_chinese("".join(marked[number].text for number in span.numbers))
            # Without keywords, a Chinese abstract ends where the parser's knowledge of headings says.
            if language not in languages and (span.is_closed or not language):
                _merge(marked, span.numbers, label_at=start)
            languages.add(language)
    if chinese in languages or is_thesis or not (span := _unlabelled(marked, body_size)):
        return Marked(marked, False)
    if is_chinese(marked[span.numbers[0]].text) in languages:
        return Marked(marked, False)
    _merge(marked, span.numbers, label_at=None)
    return Marked(marked, not span.is_closed)


def drop_repeated_title(passages: list[Passage], title: str) -> list[Passage]:
    """A thesis may print its title again, between the abstract's heading and its text."""
    title = squeeze(title)
    for number, passage in enumerate(passages[:_FRONT]):
        if without_label(passage.text):
            continue
        repeated = ""
        for end, line in enumerate(passages[number + 1 : number + 5], number + 2):
            if (repeated := repeated + squeeze(line.text)) == title:
                return passages[: number + 1] + passages[end:]
    return passages


def drop_notices(passages: list[Passage], body_size: float) -> list[Passage]:
    """Drop the licences and addresses around an English abstract, which would pass for the text."""
    abstract = next((n for n, each in enumerate(passages[:_FRONT]) if each.text.endswith(PARAGRAPH_END)), 0)

    def is_notice(number: int, passage: Passage) -> bool:
        text = passage.text
        if passage.page or has_han(text) or text.endswith(PARAGRAPH_END) or is_keywords(text):
            return False
        if number < abstract and len(text) > _SHORTEST and not is_prose(text):
            return True
        return passage.size < 0.93 * body_size and bool(NOTICE(text) or LICENCE(text))

    return [passage for number, passage in enumerate(passages) if not is_notice(number, passage)]


def _labelled(passages: list[Passage], start: int, body_size: float, is_thesis: bool) -> _Span | None:
    text, _, page, *_ = passages[start]
    if not (label := ABSTRACT_LABEL(text)):
        return None
    if (
        "mmary" in label[0].lower().replace(" ", "")
        and not (page and is_thesis)
        and _has_begun(passages[:start])
    ):
        return None
    if label.end() < len(text):
        is_entry = len(text.encode()) < _SHORTEST_LABELLED  # of a table of contents
        return None if is_entry else _follow_label(passages, start, body_size, is_thesis)
    for number, below in enumerate(passages[start + 1 : start + _REACH], start + 1):
        if STEP(below.text) and not (AFTER_ABSTRACT(below.text) and number > start + 1):
            return _follow_label(passages, number, body_size, is_thesis)
        if AFTER_ABSTRACT(below.text) or ABSTRACT_LABEL(below.text) or below.page > page + 1:
            break
        if is_thesis and _THESIS_CREDIT(below.text):
            continue
        is_next = number == start + 1 and (has_han(below.text) or SENTENCE_END.search(below.text))
        if (is_next or is_prose(below.text)) and not (is_keywords(below.text) or NOTICE(below.text)):
            return _follow_label(passages, number, body_size, is_thesis)
    return None


def _has_begun(passages: list[Passage]) -> bool:
    """Whether the text has begun in these paragraphs, so that a summary after them closes a section."""
    return any(
        AFTER_ABSTRACT(each.text) or ABSTRACT_LABEL(each.text) or each.page > 2 for each in passages
    ) or (sum(len(each.text) > _SHORTEST and is_prose(each.text) for each in passages) > 2)


def _unlabelled(passages: list[Passage], body_size: float) -> _Span | None:
    """The first prose, if it has an abstract's steps, is followed by what follows one, or is set apart."""
    for start, (text, _, page, *_) in enumerate(passages[:_FRONT]):
        if page > 2 or AFTER_ABSTRACT(text) or (is_keywords(text) and has_han(text)):
            break
        step = STEP(text)
        if step and IS_OPENING_STEP(step["name"]) and step.end() < len(text):
            span = _follow(passages, start, body_size)
            if any(concludes(passages[number].text) for number in span.numbers):
                return _Span(span.numbers, True)
        above = passages[start - 1].text if start else ""
        is_long = len(text.encode()) >= _SHORTEST or _is_brief_abstract(passages, start)
        if not is_long or not is_prose(text) or is_aside(text) or OTHER_SUMMARY(above):
            continue
        if SECTION(above) and len(above) < 40:  # a longer one is a numbered address
            break
        span = _follow(passages, start, body_size)
        if span.is_closed and len(span.numbers) <= 3:
            return span
        own = span.numbers if len(span.numbers) <= 2 else [start]
        is_abstract = page < 2 and not has_han(text) and _is_set_apart(passages, own, body_size)
        return _Span(own, False) if is_abstract else None
    return None


def _is_brief_abstract(passages: list[Passage], number: int) -> bool:
    """Whether a sentence or two in English stand right above keywords or subject codes."""
    text = passages[number].text
    if len(text) < _SHORTEST_BRIEF or has_han(text) or not SENTENCE_END.search(text):
        return False
    return any(
        is_keywords(below.text) or SUBJECT_CODES(below.text) for below in passages[number + 1 : number + 2]
    )


def _is_set_apart(passages: list[Passage], numbers: list[int], body_size: float) -> bool:
    """Whether paragraphs differ from the text after them in type or width, or read like an abstract."""
    first, end = passages[numbers[0]], numbers[-1] + 1
    body = [
        each
        for each in passages[end : end + _REACH]
        if _is_like(each.size, body_size) and len(each.text) > _SHORTEST
    ]
    if not body or not first.width:
        return False
    if not _is_like(first.size, body_size) or not any(_is_as_wide(first, each) for each in body[:2]):
        return True
    is_spaced = not body[0].is_attached and any(each.is_attached for each in body[1:4])
    is_hinted = (is_spaced and passages[end].page == first.page) or ANNOUNCES(first.text) is not None
    return is_hinted and not CITES(first.text)


def _follow_label(passages: list[Passage], start: int, body_size: float, is_thesis: bool) -> _Span:
    span = _follow_thesis(passages, start) if is_thesis else None
    return span or _follow(passages, start, body_size, has_label=True)


def _follow(passages: list[Passage], start: int, body_size: float, *, has_label: bool = False) -> _Span:
    """The paragraphs of the abstract that starts at `start`, past any sidebar or footnote."""
    end = min(start + _REACH, len(passages))
    opening = without_label(passages[start].text)
    # The label of a step may have a line, and a type, of its own.
    model = passages[min(start + is_step_label(opening), end - 1)]
    chinese = is_chinese(model.text)
    steps = {step["name"].lower()} if (step := STEP(opening)) else set()
    is_concluded = concludes(opening)
    # In English, white space or a heading comes between a labelled abstract and the text.
    is_distinct = not _is_like(model.size, body_size) or (has_label and not chinese)
    kept = [start]
    waiting: list[int] = []  # paragraphs that are the abstract's only if what follows them shows it
    room = _LONGEST
    for number, passage in enumerate(passages[start + 1 : end], start + 1):
        text, last = passage.text, without_label(passages[(waiting or kept)[-1]].text)
        is_unfinished = bool(steps and not is_concluded) or breaks_off(last)
        is_next = passage.is_attached and (waiting or kept)[-1] == number - 1
        step = STEP(text) if steps or not waiting else None
        if is_keywords(text) and is_unfinished and _is_beside(passage, model):
            continue
        if is_keywords(text) or AFTER_ABSTRACT(text) or is_bare_keywords(text):
            while waiting and not (is_keywords(text) or SENTENCE_END.search(passages[waiting[-1]].text)):
                waiting.pop()
            is_near = passage.page <= model.page + 1
            return _Span(kept + waiting if is_near and not is_concluded else kept, is_near)
        if step and _is_next_step(step, steps, is_concluded) and len(waiting) < 4:
            steps.add(step["name"].lower())
            kept, waiting = [*kept, *waiting, number], []
        elif OTHER_SUMMARY(text) and not is_unfinished:
            return _Span(kept, any(is_keywords(each.text) for each in passages[number : number + 4]))
        elif (
            ABSTRACT_LABEL(text) or SECTION(text) or (waiting and RUN_IN_SECTION(text)) or is_step_label(text)
        ):
            # Before section 1, paragraphs that are set like the abstract are more of it.
            is_alike = all(
                passages[n].page == model.page and _is_as_wide(passages[n], model) for n in waiting
            )
            return _Span(
                kept + waiting if text[0] == "1" and is_alike and not (steps or chinese) else kept, False
            )
        elif NOTICE(text) or not (_is_like(passage.size, model.size) or (chinese and is_next)):
            continue
        elif len(text) > 20 and has_han(text) != chinese:
            break
        elif not waiting and _goes_on(last, passage, is_distinct=is_distinct):
            kept.append(number)
        else:
            waiting.append(number)
        is_concluded = is_concluded or (not waiting and concludes(text))
        if (room := room - len(text.encode())) < 0:
            break
    return _Span(kept, False)


def _follow_thesis(passages: list[Passage], start: int) -> _Span | None:
    """A thesis gives its abstract pages of its own, up to its keywords or the next heading."""
    heading = 0
    for number, (text, _, page, *_) in enumerate(passages[start + 1 : start + _REACH], start + 1):
        if is_keywords(text):
            return _Span(list(range(start, number)), True)
        above = passages[number - 1]
        # A short line that opens a page is a heading or a dedication, unless it finishes a sentence.
        is_new = (text.isascii() and SENTENCE_END.search(above.text)) or not SENTENCE_END.search(text)
        opens_page = page > above.page and len(text) < 40 and is_new
        if (
            ABSTRACT_LABEL(text)
            or AFTER_ABSTRACT(text)
            or page > passages[start].page + _THESIS_ABSTRACT_PAGES
        ):
            heading = heading or number
            break
        # Either may be an item of the abstract's own list, if keywords are still to come.
        if opens_page or SECTION(text):
            heading = heading or number
    return _Span(list(range(start, heading)), False) if heading else None


def _is_next_step(step: re.Match[str], steps: set[str], is_concluded: bool) -> bool:
    """Whether a label is one of the abstract's, and not the heading of a section that has the same name."""
    name = step["name"].lower()
    if name in steps or (not steps and ":" not in step[0]):
        return False
    if is_concluded:
        return IS_LATE_STEP(name) is not None and step.string.lower() != "significance"
    return True


def _goes_on(last: str, passage: Passage, *, is_distinct: bool) -> bool:
    """Whether a paragraph in the abstract's type finishes its sentence, or is more of a distinct block."""
    if is_step_label(last):
        return True
    if SENTENCE_END.search(last):
        return passage.is_attached and is_distinct and is_prose(passage.text)
    return passage.text[0].islower() or breaks_off(last) or (passage.is_attached and is_prose(passage.text))


def _is_beside(passage: Passage, abstract: Passage) -> bool:
    """Whether a paragraph may belong to a sidebar."""
    return not passage.is_attached and passage.size < abstract.size and passage.width < abstract.width / 2


def _is_as_wide(passage: Passage, other: Passage) -> bool:
    return abs(passage.width - other.width) < 0.08 * other.width


def _is_like(size: float, other: float) -> bool:
    return abs(size - other) < 0.04 * other


def _merge(passages: list[Passage], numbers: list[int], label_at: int | None) -> None:
    """Put the abstract in the place of its label, or of its first paragraph."""
    abstract, *others = [without_label(passages[numbers[0]].text), *(passages[n].text for n in numbers[1:])]
    last = abstract
    for text in others:
        if is_step_label(last):
            abstract = f"{abstract.rstrip(':. ')}: {text}"
        elif SENTENCE_END.search(last) or STEP(text) or last[-1] in ":：;；" or SECTION(last):
            abstract += PARAGRAPH_END + text
        else:
            abstract = (abstract if has_han(last[-1] + text[0]) else end_latin_line(abstract, text)) + text
        last = text
    for number in range(numbers[-1] + 1, min(numbers[-1] + 3, len(passages))):
        if is_bare_keywords(passages[number].text):
            passages[number] = passages[number]._replace(text=f"Keywords: {passages[number].text}")
    abstract = CLOSING_CITATION.sub("", abstract)
    place = numbers[0] if label_at is None else label_at
    label = "摘要：" if is_chinese(abstract) else "Abstract: "
    passages[place] = passages[numbers[0]]._replace(text=label + abstract + PARAGRAPH_END)
    for number in reversed(numbers):
        if number != place:
            del passages[number]

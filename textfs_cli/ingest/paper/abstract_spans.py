"""Which paragraphs make up the abstract, in the formats that record how each is set."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from textfs_cli.ingest.paper.abstracts import PARAGRAPH_END
from textfs_cli.ingest.paper.titles import Passage
from textfs_cli.text.lines import end_latin_line, has_han, is_chinese

SENTENCE_END = re.compile(r"[。.．!?！？][”\")）]?$")
# 摘　要：, 【内容提要】, A B S T R A C T, Abstract—, Summary
_LABEL = re.compile(
    r"""\W{0,2} (?: (?:[中英]\s*文|内\s*容|论\s*文)? \s* [摘提]\s*要 (?![^\W\da-zA-Z])
                  | (?:A|a(?=.{7,14}$)) \ ? (?i:b\ ?s\ ?t\ ?r\ ?a\ ?c\ ?t) (?![a-z]|\ [a-z]{2})
                  | (?:(?:Executive|EXECUTIVE)\ )? [Ss] \ ? (?i:u\ ?m\ ?m\ ?a\ ?r\ ?y) (?=$|[:.]\ ) )
    [\s:：.—–|\]】］〕)）-]*""",
    re.VERBOSE,
).match
# 【关键词】, K E Y W O R D S, Index Terms
_KEYWORDS_LABEL = re.compile(
    r"\W{0,2}(?:[中英]文)?(?:关\s*键\s*[词字]|主题词|(?:additional )?k ?e ?y[ -]?w ?o ?r ?d(?: ?s)?|index terms)",
    re.IGNORECASE,
).match
# A list with no label, as PNAS prints it: wheat | water use | drought
_BARE_KEYWORDS = re.compile(r"(?:[^|兩两.:]{2,60} ?[|兩两] ){1,11}[^|兩两.:]{2,60}").fullmatch
# What only follows an abstract: 中图分类号, CCS Concepts, PACS numbers, 1. Introduction
_AFTER_ABSTRACT = re.compile(
    r"""\W{0,2} (?: 中图分类号 | 文献标[识志]码 | ccs\ concepts | categories\ and\ subject | jel\b | pacs\b
    | (?:\d{4}\ )? (?:mathematics|ams)\ subject | doi:\ ?10\.1103
    | (?:(?:[01I]|chapter\ 1|第\ ?[一1]\ ?章|一)\W*)? (?:i\ ?ntroduction|[引前绪导]\s*[言论]) \W*$ )""",
    re.IGNORECASE | re.VERBOSE,
).match
# Another summary, for other readers: Author summary, Significance, Highlights
_OTHER_SUMMARY = re.compile(
    r"""(?: (?:author|editors?\W{0,2}s?|plain\ language|lay|non-technical|graphical)\ (?:summary|abstract)
        | (?:public\ (?:health\ )?)?significance(?:\ statement)? | impact\ statement | highlights
        | key\ (?:points|messages) | in\ brief | note\ to\ practitioners
        | résumé | resumen | resumo | zusammenfassung | what\ is\ (?:already\ known|the\ public).{0,60} )
    (?:\W*$|[:—])""",
    re.IGNORECASE | re.VERBOSE,
).match
# A section that may come next: 1 Motivation, I. MODEL, 一、研究设计, 第一章 概述, Contents
_SECTION = re.compile(
    r"""(?i: acknowledge?ments? | contents | 目\s*录 ) $
    | (?:[1I]\.?\s+[A-Z]|1\.?\s*[^\x00-\x7f]|一、|第.章|\#\ ) [^.。，]{2,70} $""",
    re.VERBOSE,
).match
# What publishers print among the front matter: Citation: …, Received 3 May 2019, © 2020 …
NOTICE = re.compile(
    r"""\W{0,2} (?:
      (?i: citation | cite\ this\ \w+ | (?:how\ )?to\ cite[\w\ ]* | (?:academic\ |handling\ )?editors?
         | (?:edited|reviewed)\ by | competing\ interests? | data\ availability[\w\ ]* | abbreviations
         | (?:replication|verification)\ materials | e-?mail[\w\ ]* | publisher.s\ note ) \ ?:
    | (?:Received|Accepted|Published|Available\ online) :?\ (?:\d|\w+\.?\ \d|online)
    | Copyright\W+(?:\d|The|by) | Correspond(?:ence(?:\ to|:)|ing\ [Aa]uthor)
    | This\ (?:is\ an\ [Oo]pen|article\ is\ (?:an\ open|licensed|distributed))
    | Peer-review\ under | Permission\ to\ make | (?:Edited|Contributed|Communicated)\ by
    | \(?Continued\ (?:on|from) | 收稿日期 | 基金项目 | 作者简介 ) | ©""",
    re.VERBOSE,
).match
# The paper's own citation, after its last sentence: (Crop Res 2019;69:1-12), Crop Res; 23(12); 301-24.
_CLOSING_CITATION = re.compile(
    r"(?<=[.)])\s\(?(?:[A-Z][A-Za-z]*\.?,? ){0,6}[A-Z][A-Za-z]*[.,;]{0,2} (?:\d{4}[;,] ?)?"
    r"\d+ ?(?:\(\d+\))?[:;] ?e?\d+[-–]\d+.{0,40}$"
)
# A first section whose heading is run in: 1. Field trials. We sowed …
_RUN_IN_SECTION = re.compile(r"1\. [A-Z][^.]{2,50}\. ").match
# Licences, addresses, thanks and biographies.
_LICENCE = re.compile(
    r"Creative Commons|[Aa]ll rights reserved|\w@\w|\bWe thank|(?:is|are) (?:with the|\w* ?[Pp]rofessor)"
    r"|^From the (?:Dep|Div|[A-Z]\w+ (?:of|for) )"
).search

_OPENING_STEP = "background|context|importance|introduction|rationale|objectives?|aims?|purposes?|motivation"
_CLOSING_STEP = "conclusions?|interpretation|discussion|originality"
_LATE_STEP = (
    "funding|(?:clinical |systematic review )?(?:trials? )?registration|limitations?|implications?"
    "|significance|availability|level of evidence|(?:clinical )?relevance|impact"
)
_STEP_NAME = (
    f"{_OPENING_STEP}|{_CLOSING_STEP}|{_LATE_STEP}|design|settings?|participants|patients|subjects|population"
    "|interventions?|exposures?|measure(?:ment)?s|outcomes?|method(?:s|ology)?|materials?|results?|findings"
    "|data (?:sources|extraction|synthesis)|selection|criteria|(?:case )?presentation|approach|value|analysis"
)
_STEP_ADJECTIVE = "main|primary|principal|key|study|research|experimental|practical|social|eligibility"
_STEP_WORD = rf"(?i:(?:(?:{_STEP_ADJECTIVE}) )*(?:{_STEP_NAME}))"
# Methods:, Purpose –, CONCLUSIONS AND RELEVANCE, Design/methodology/approach, or "Findings" before a sentence
STEP = re.compile(
    rf"""(?P<name>(?-x:{_STEP_WORD}(?:(?:,? (?i:and|&) |, | ?/ ?| ){_STEP_WORD})*))
    (?: \s*[:.—–]\s* | \ -\ | $ | \s+(?=[A-Z\d]) )""",
    re.VERBOSE,
).match
_OPENS = re.compile(_OPENING_STEP, re.IGNORECASE).search
_CONCLUDES = re.compile(_CLOSING_STEP, re.IGNORECASE).search
_IS_LATE = re.compile(f"{_LATE_STEP}|conclusion", re.IGNORECASE).search
# A last step that has run into the paragraph before it: … rose. Conclusions: Wheat …
_RUN_IN_CONCLUSION = re.compile(
    r"[.)] (?:Conclusions?|CONCLUSIONS?|Interpretation)[\w /]{0,20}?[:.—– ] ?[A-Z]"
).search
_ANNOUNCES = re.compile(r"\bHere,? we\b|\b[Ww]e (?:report|show|present|propose)\b").search
# [3], (Lee 2003), (Lee et al., 2003)
_CITES = re.compile(r"\[\d+[\],–-]|[a-z.],? (?:19|20)\d\d[a-z]?[);]").search

_FRONT = 150  # paragraphs in which an abstract may start
_REACH = 40  # paragraphs over which it may be spread, with those of sidebars
_SHORTEST_LABELLED = 20  # bytes, with the label
_SHORTEST = 250  # bytes of an abstract with no label
_LONGEST = 5000  # bytes
_THESIS_ABSTRACT_PAGES = 5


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


def drop_notices(passages: list[Passage], body_size: float) -> list[Passage]:
    """Drop the licences and addresses around an English abstract, which would pass for the text."""
    abstract = next((n for n, each in enumerate(passages[:_FRONT]) if each.text.endswith(PARAGRAPH_END)), 0)

    def is_notice(number: int, passage: Passage) -> bool:
        text = passage.text
        if passage.page or has_han(text) or text.endswith(PARAGRAPH_END) or _is_keywords(text):
            return False
        if number < abstract and len(text) > _SHORTEST and not _is_prose(text):
            return True
        return passage.size < 0.93 * body_size and bool(NOTICE(text) or _LICENCE(text))

    return [passage for number, passage in enumerate(passages) if not is_notice(number, passage)]


def _labelled(passages: list[Passage], start: int, body_size: float, is_thesis: bool) -> _Span | None:
    text, _, page, *_ = passages[start]
    if not (label := _LABEL(text)):
        return None
    if (
        "mmary" in label[0].lower().replace(" ", "")
        and not (page and is_thesis)
        and _has_begun(passages[:start])
    ):
        return None
    if label.end() < len(text):
        is_entry = len(text.encode()) < _SHORTEST_LABELLED  # of a table of contents
        return None if is_entry else _follow(passages, start, body_size, is_thesis)
    for number, below in enumerate(passages[start + 1 : start + _REACH], start + 1):
        if STEP(below.text) and not (_AFTER_ABSTRACT(below.text) and number > start + 1):
            return _follow(passages, number, body_size, is_thesis)
        if _AFTER_ABSTRACT(below.text) or _LABEL(below.text) or below.page > page + 1:
            break
        is_next = number == start + 1 and (has_han(below.text) or SENTENCE_END.search(below.text))
        if (is_next or _is_prose(below.text)) and not (_is_keywords(below.text) or NOTICE(below.text)):
            return _follow(passages, number, body_size, is_thesis)
    return None


def _has_begun(passages: list[Passage]) -> bool:
    """Whether the text has begun in these paragraphs, so that a summary after them closes a section."""
    return any(_AFTER_ABSTRACT(each.text) or _LABEL(each.text) or each.page > 2 for each in passages) or (
        sum(len(each.text) > _SHORTEST and _is_prose(each.text) for each in passages) > 2
    )


def _unlabelled(passages: list[Passage], body_size: float) -> _Span | None:
    """The first prose, if it has an abstract's steps, is followed by what follows one, or is set apart."""
    for start, (text, _, page, *_) in enumerate(passages[:_FRONT]):
        if page > 2 or _AFTER_ABSTRACT(text) or (_is_keywords(text) and has_han(text)):
            break
        step = STEP(text)
        if step and _OPENS(step["name"]) and step.end() < len(text):
            span = _follow(passages, start, body_size, is_thesis=False)
            if any(_concludes(passages[number].text) for number in span.numbers):
                return _Span(span.numbers, True)
        above = passages[start - 1].text if start else ""
        if len(text.encode()) < _SHORTEST or not _is_prose(text) or _is_notice(text) or _OTHER_SUMMARY(above):
            continue
        if _SECTION(above) and len(above) < 40:  # a longer one is a numbered address
            break
        span = _follow(passages, start, body_size, is_thesis=False)
        if span.is_closed and len(span.numbers) <= 3:
            return span
        own = span.numbers if len(span.numbers) <= 2 else [start]
        is_abstract = page < 2 and not has_han(text) and _is_set_apart(passages, own, body_size)
        return _Span(own, False) if is_abstract else None
    return None


def _is_notice(text: str) -> bool:
    return bool(NOTICE(text) or _is_keywords(text) or _OTHER_SUMMARY(text) or _LICENCE(text, 0, _SHORTEST))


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
    is_hinted = (is_spaced and passages[end].page == first.page) or _ANNOUNCES(first.text) is not None
    return is_hinted and not _CITES(first.text)


def _follow(passages: list[Passage], start: int, body_size: float, is_thesis: bool) -> _Span:
    """The paragraphs of the abstract that starts at `start`, past any sidebar or footnote."""
    end = min(start + _REACH, len(passages))
    if is_thesis and (span := _follow_thesis(passages, start, end)):
        return span
    opening = _without_label(passages[start].text)
    # The label of a step may have a line, and a type, of its own.
    model = passages[min(start + _is_step_label(opening), end - 1)]
    chinese = is_chinese(model.text)
    steps = {step["name"].lower()} if (step := STEP(opening)) else set()
    is_concluded = _concludes(opening)
    kept = [start]
    waiting: list[int] = []  # paragraphs that are the abstract's only if what follows them shows it
    room = _LONGEST
    for number, passage in enumerate(passages[start + 1 : end], start + 1):
        text, last = passage.text, _without_label(passages[(waiting or kept)[-1]].text)
        is_unfinished = bool(steps and not is_concluded) or _breaks_off(last)
        step = STEP(text) if steps or not waiting else None
        if _is_keywords(text) and is_unfinished and _is_beside(passage, model):
            continue
        if _is_keywords(text) or _AFTER_ABSTRACT(text) or _is_bare_keywords(text):
            while waiting and not (_is_keywords(text) or SENTENCE_END.search(passages[waiting[-1]].text)):
                waiting.pop()
            is_near = passage.page <= model.page + 1
            return _Span(kept + waiting if is_near and not is_concluded else kept, is_near)
        if step and _is_next_step(step, steps, is_concluded) and len(waiting) < 4:
            steps.add(step["name"].lower())
            kept, waiting = [*kept, *waiting, number], []
        elif _OTHER_SUMMARY(text) and not is_unfinished:
            return _Span(kept, any(_is_keywords(each.text) for each in passages[number : number + 4]))
        elif _LABEL(text) or _SECTION(text) or (waiting and _RUN_IN_SECTION(text)) or _is_step_label(text):
            # Before section 1, paragraphs that are set like the abstract are more of it.
            is_alike = all(
                passages[n].page == model.page and _is_as_wide(passages[n], model) for n in waiting
            )
            return _Span(
                kept + waiting if text[0] == "1" and is_alike and not (steps or chinese) else kept, False
            )
        elif NOTICE(text) or not (_is_like(passage.size, model.size) or (chinese and passage.is_attached)):
            continue
        elif len(text) > 20 and has_han(text) != chinese:
            break
        elif not waiting and _goes_on(last, passage, is_distinct=not _is_like(model.size, body_size)):
            kept.append(number)
        else:
            waiting.append(number)
        is_concluded = is_concluded or (not waiting and _concludes(text))
        if (room := room - len(text.encode())) < 0:
            break
    return _Span(kept, False)


def _follow_thesis(passages: list[Passage], start: int, end: int) -> _Span | None:
    """A thesis gives its abstract pages of its own, up to its keywords or the next heading."""
    heading = 0
    for number, (text, _, page, *_) in enumerate(passages[start + 1 : end], start + 1):
        if _is_keywords(text):
            return _Span(list(range(start, number)), True)
        opens_page = page > passages[number - 1].page and len(text) < 40 and not SENTENCE_END.search(text)
        if _LABEL(text) or _AFTER_ABSTRACT(text) or page > passages[start].page + _THESIS_ABSTRACT_PAGES:
            heading = heading or number
            break
        if opens_page or _SECTION(
            text
        ):  # or an item of the abstract's own list, if keywords are still to come
            heading = heading or number
    return _Span(list(range(start, heading)), False) if heading else None


def _is_next_step(step: re.Match[str], steps: set[str], is_concluded: bool) -> bool:
    """Whether a label is one of the abstract's, and not the heading of a section that has the same name."""
    name = step["name"].lower()
    if name in steps or (not steps and ":" not in step[0]):
        return False
    if is_concluded:
        return _IS_LATE(name) is not None and step.string.lower() != "significance"
    return True


def _goes_on(last: str, passage: Passage, *, is_distinct: bool) -> bool:
    """Whether a paragraph in the abstract's type finishes its sentence, or is one more in a distinct type."""
    if _is_step_label(last):
        return True
    if SENTENCE_END.search(last):
        return passage.is_attached and is_distinct and _is_prose(passage.text)
    return passage.text[0].islower() or _breaks_off(last) or (passage.is_attached and _is_prose(passage.text))


def _breaks_off(text: str) -> bool:
    return re.search(r"(?: [a-z]+-?|[,，、])$", text[-30:]) is not None


def _concludes(text: str) -> bool:
    step = STEP(_without_label(text))
    return bool((step and _CONCLUDES(step["name"])) or _RUN_IN_CONCLUSION(text))


def _is_step_label(text: str) -> bool:
    step = STEP(text)
    return step is not None and step.end() == len(text)


def _is_keywords(text: str) -> bool:
    """Whether a paragraph is a labelled list, and no sentence about keywords."""
    label = _KEYWORDS_LABEL(text)
    if not label or re.match(r"\s*[:：】\]—]", text[label.end() :]):
        return bool(label)
    return not re.search(r"[是了。].|\b(?:is|are|has|have)\b", text)


def _is_bare_keywords(text: str) -> bool:
    return (
        not has_han(re.sub("[兩两]", "", text[:300])) and bool(_BARE_KEYWORDS(text)) and not text[0].isdigit()
    )


def _is_beside(passage: Passage, abstract: Passage) -> bool:
    """Whether a paragraph may belong to a sidebar."""
    return not passage.is_attached and passage.size < abstract.size and passage.width < abstract.width / 2


def _is_as_wide(passage: Passage, other: Passage) -> bool:
    return abs(passage.width - other.width) < 0.08 * other.width


def _is_like(size: float, other: float) -> bool:
    return abs(size - other) < 0.04 * other


def _is_prose(text: str) -> bool:
    """Whether a paragraph has sentences, where authors and addresses have mostly capitals."""
    if is_chinese(text):
        return "。" in text or (len(text) > 50 and "的" in text)
    words = text.split(maxsplit=80)[:80]
    return len(words) > 5 and sum(word[0].islower() for word in words) > 0.55 * len(words)


def _without_label(text: str) -> str:
    return text[label.end() :] if (label := _LABEL(text)) else text


def _merge(passages: list[Passage], numbers: list[int], label_at: int | None) -> None:
    """Put the abstract in the place of its label, or of its first paragraph."""
    abstract, *others = [_without_label(passages[numbers[0]].text), *(passages[n].text for n in numbers[1:])]
    last = abstract
    for text in others:
        if _is_step_label(last):
            abstract = f"{abstract.rstrip(':. ')}: {text}"
        elif SENTENCE_END.search(last) or STEP(text) or last[-1] in ":：;；" or _SECTION(last):
            abstract += PARAGRAPH_END + text
        else:
            abstract = (abstract if has_han(last[-1] + text[0]) else end_latin_line(abstract, text)) + text
        last = text
    for number in range(numbers[-1] + 1, min(numbers[-1] + 3, len(passages))):
        if _is_bare_keywords(passages[number].text):
            passages[number] = passages[number]._replace(text=f"Keywords: {passages[number].text}")
    abstract = _CLOSING_CITATION.sub("", abstract)
    place = numbers[0] if label_at is None else label_at
    label = "摘要：" if is_chinese(abstract) else "Abstract: "
    passages[place] = passages[numbers[0]]._replace(text=label + abstract + PARAGRAPH_END)
    for number in reversed(numbers):
        if number != place:
            del passages[number]

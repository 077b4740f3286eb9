"""What a paragraph of front matter is, by its words: a label, an abstract's step, a notice or prose."""

import re

from textfs_cli.text.lines import has_han, is_chinese

SENTENCE_END = re.compile(r"[。.．!?！？][”\")）]?$")
# 摘　要：, 【内容提要】, A B S T R A C T, Abstract—, Summary
ABSTRACT_LABEL = re.compile(
    r"""\W{0,2} (?: (?:[中英]\s*文|内\s*容|论\s*文)? \s* [摘提]\s*要 (?![^\W\da-zA-Z])
                  | (?:A|a(?=.{7,14}$)) \ ? (?i:b\ ?s\ ?t\ ?r\ ?a\ ?c\ ?t) (?![a-z]|\ [a-z]{2})
                  | (?:(?:Executive|EXECUTIVE)\ )? [Ss] \ ? (?i:u\ ?m\ ?m\ ?a\ ?r\ ?y) (?=$|[:.]\ ) )
    [\s:：.—–|\]】］〕)）-]*""",
    re.VERBOSE,
).match
# 【关键词】, K E Y W O R D S, Index Terms
_KEYWORDS_LABEL = re.compile(
    r"\W{0,2}(?:[中英]文)?(?:关\s*键\s*[词字]|主题词"
    r"|(?:additional )?k ?e ?y[ -]?w ?o ?r ?d(?: ?s)?|index terms)",
    re.IGNORECASE,
).match
# A list with no label, as PNAS prints it: wheat | water use | drought
_BARE_KEYWORDS = re.compile(r"(?:[^|兩两.:]{2,60} ?[|兩两] ){1,11}[^|兩两.:]{2,60}").fullmatch
# 中图分类号, CCS Concepts, PACS numbers
_SUBJECT_CODES = r"""中图分类号 | 文献标[识志]码 | ccs\ concepts | categories\ and\ subject | jel\b | pacs\b
    | (?:\d{4}\ )? (?:mathematics|ams)\ subject | doi:\ ?10\.1103"""
SUBJECT_CODES = re.compile(_SUBJECT_CODES, re.IGNORECASE | re.VERBOSE).match
# What only follows an abstract: those codes, or 1. Introduction
AFTER_ABSTRACT = re.compile(
    rf"""\W{{0,2}} (?: {_SUBJECT_CODES}
    | (?:(?:[01I]|chapter\ 1|第\ ?[一1]\ ?章|一)\W*)? (?:i\ ?ntroduction|[引前绪导]\s*[言论]) \W*$ )""",
    re.IGNORECASE | re.VERBOSE,
).match
# Another summary, for other readers: Author summary, Significance, Highlights, Résumé.
OTHER_SUMMARY = re.compile(
    r"""(?: (?:author|editors?\W{0,2}s?|plain\ language|lay|non-technical|graphical)\ (?:summary|abstract)
        | (?:public\ (?:health\ )?)?significance(?:\ statement)? | impact\ statement | highlights
        | key\ (?:points|messages) | in\ brief | note\ to\ practitioners
        | what\ is\ (?:already\ known|the\ public).{0,60} ) (?:\W*$|[:—])
    | (?:résumé|resumen|resumo|zusammenfassung|riassunto) (?:\W*$|\ ?[:.—–]|\ (?-i:[A-Z]))""",
    re.IGNORECASE | re.VERBOSE,
).match
# A section that may come next: 1 Motivation, I. MODEL, 一、研究设计, 第一章 概述, Contents
SECTION = re.compile(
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
CLOSING_CITATION = re.compile(
    r"(?<=[.)])\s\(?(?:[A-Z][A-Za-z]*\.?,? ){0,6}[A-Z][A-Za-z]*[.,;]{0,2} (?:\d{4}[;,] ?)?"
    r"\d+ ?(?:\(\d+\))?[:;] ?e?\d+[-–]\d+.{0,40}$"
)
# A first section whose heading is run in: 1. Field trials. We sowed …
RUN_IN_SECTION = re.compile(r"1\. [A-Z][^.]{2,50}\. ").match
# Licences, addresses, thanks and biographies.
LICENCE = re.compile(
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
IS_OPENING_STEP = re.compile(_OPENING_STEP, re.IGNORECASE).search
_CONCLUDES = re.compile(_CLOSING_STEP, re.IGNORECASE).search
IS_LATE_STEP = re.compile(f"{_LATE_STEP}|conclusion", re.IGNORECASE).search
# A last step that has run into the paragraph before it: … rose. Conclusions: Wheat …
_RUN_IN_CONCLUSION = re.compile(
    r"[.)] (?:Conclusions?|CONCLUSIONS?|Interpretation)[\w /]{0,20}?[:.—– ] ?[A-Z]"
).search
ANNOUNCES = re.compile(r"\bHere,? we\b|\b[Ww]e (?:report|show|present|propose)\b").search
# [3], (Lee 2003), (Lee et al., 2003)
CITES = re.compile(r"\[\d+[\],–-]|[a-z.],? (?:19|20)\d\d[a-z]?[);]").search
_NOTICE_WITHIN = 250  # characters


def is_aside(text: str) -> bool:
    """Whether a paragraph is no abstract, however much it looks like prose."""
    return bool(NOTICE(text) or is_keywords(text) or OTHER_SUMMARY(text) or LICENCE(text, 0, _NOTICE_WITHIN))


def breaks_off(text: str) -> bool:
    return re.search(r"(?: [a-z]+-?|[,，、])$", text[-30:]) is not None


def concludes(text: str) -> bool:
    step = STEP(without_label(text))
    return bool((step and _CONCLUDES(step["name"])) or _RUN_IN_CONCLUSION(text))


def is_step_label(text: str) -> bool:
    step = STEP(text)
    return step is not None and step.end() == len(text)


def is_keywords(text: str) -> bool:
    """Whether a paragraph is a labelled list, and no sentence about keywords."""
    label = _KEYWORDS_LABEL(text)
    if not label or re.match(r"\s*[:：】\]—]", text[label.end() :]):
        return bool(label)
    return not re.search(r"[是了。].|\b(?:is|are|has|have)\b", text)


def is_bare_keywords(text: str) -> bool:
    return (
        not has_han(re.sub("[兩两]", "", text[:300])) and bool(_BARE_KEYWORDS(text)) and not text[0].isdigit()
    )


def is_prose(text: str) -> bool:
    """Whether a paragraph has sentences, where authors and addresses have mostly capitals."""
    if is_chinese(text):
        return "。" in text or (len(text) > 50 and "的" in text)
    words = text.split(maxsplit=80)[:80]
    return len(words) > 5 and sum(word[0].islower() for word in words) > 0.55 * len(words)


def without_label(text: str) -> str:
    return text[label.end() :] if (label := ABSTRACT_LABEL(text)) else text

"""What publishers and databases add to an abstract: copyright, licences, and notes on the article."""

import re

_YEAR = r"(?:19|20)\d ?\d(?!\d)"
_SENTENCE_START = r"(?:(?<![^\n])|(?<=[.。!?)\]])|(?<=[.。!?)\]] ))"
_PUBLISHERS = "Elsevier|Springer|(?:John )?Wiley|Oxford Univ|Cambridge Univ|Wolters|Informa|BMJ|IOP|AIP|SPIE"

# These start a notice wherever they stand: "© 2020", "Copyright (c) 2020", "(C) 2020 Some Press".
_ANYWHERE = (
    rf"(?:Crown )?(?:Copyright:? ?)?(?:[©ⓒ]|\(©\)) ?(?:Copyright )?{_YEAR}",
    rf"(?:Crown )?(?:Copyright:? ?\([cC]\)|\([cC]\) ?Copyright),? ?(?={_YEAR}|[A-Z])",
    rf"\([cC]\) ?{_YEAR},? ?(?:{_PUBLISHERS})",
    rf"Published by (?:{_PUBLISHERS})",
    r"\(Psyc(?:INFO|Info) Database Record",
)
# These do so only at the start of a sentence, unlike "the Cozmo © robot" and "; (c) 2000 Chinese firms".
_AT_SENTENCE_START = (
    r"(?:Copyright:? ?)?[©ⓒ]",
    rf"(?:Crown )?(?:Copyright:?|\([cC]\)) ?(?:{_YEAR}(?=[,.]| ?[A-Z]| by | the [Aa]uthor|$)|The Author)",
    rf"Published {_YEAR}(?=\. This article)",
    r"All [Rr]ights [Rr]eserved(?! [a-z])",
    # Web of Science garbles the sign: "& COPY; 2020 Elsevier", "? 2020 Elsevier".
    rf"(?:CO|[?@]|\([cC]\)& nbsp;|Copyright \(R\))? ?{_YEAR},? (?:{_PUBLISHERS})\b",
    rf"& ?COPY; ?{_YEAR}",
    r"Licensee (?=[A-Z])",
    r"This is an [Oo]pen[ -][Aa]ccess (?:article|paper)",
    r"This article is (?:protected by copyright|a U\.?S\.? Gov)",
    r"This (?:article|work) is (?:licensed|distributed) under (?:a|the|the terms of the) (?:Creative|CC)",
    r"Permission to make digital or hard copies",
    rf"版权所有(?= ?(?:[©ⓒ(（,，。:：]|{_YEAR}|$))",
)
_NOTICE = re.compile(f"{'|'.join(_ANYWHERE)}|{_SENTENCE_START}(?:{'|'.join(_AT_SENTENCE_START)})")
# Every notice holds one of these, and looking for them costs far less than the pattern.
_CUES = (
    *("©", "ⓒ", "(c)", "(C)", "COPY;", "opyright", "Published ", "Elsevier", "eserved", "icense", "版权所有"),
    *("ccess article", "ccess paper", "S. Gov", "S Gov", "distributed under", "hard copies"),
)

_LONGEST_NOTICE = 1000
_SENTENCE = re.compile(r".*?(?:\.(?=\s|[A-Z][a-z]+ [a-z])|[。\n]|$)\s*")
_LEGAL_WORDS = re.compile(
    r"rights? ?reserved(?! [a-z])|\blicen[cs]ee\b|(?:exclusive|under(?: \S+){0,9}|sous) licen[cs]e"
    r"|creative ?commons|\bCC[ -]BY|open[ -]access (?:article|paper)|on behalf of (?-i:(?:the )?[A-Z])"
    r"|peer[ -]review under|under (?:the )?responsibility of|cet article est publi"
    r"|^(?:published|publi[eé]|publishing services|production and hosting) (?:by|par)|for permissions"
    r"|protected by copyright|government work and|(?:distribution|use),? (?:and|or) reproduction"
    r"|commercial (?:re-?)?use is|no commercial re|rights and permissions|droits r[eé]serv"
    r"|derechos reservados|make digital or hard copies|copyrights for components"
    r"|abstracting with credit|to copy otherwise|request permissions"
    r"|版权所有|保留所有权利|未经(?:许可|授权)|不得转载",
    re.IGNORECASE,
)
# A word of prose: neither a name, nor one of the small words that stand between names.
_PROSE_WORD = re.compile(
    r"(?<![\w./@'-])(?!(?:the|and|for|part|authors?|employer|their|its|of|by|et|al|in|on|to|de[lrs]?|la|di"
    r"|van|von|und|fur|delle|https?|www)\b)[a-z]{2,}\b|[一-鿿]{2,12}"
)
# Scopus can run a notice into the first sentence: "© 2020 Some Press LtdWe study".
_RUN_IN_NOTICE = re.compile(
    rf"(?:©|\([cC]\)) ?{_YEAR},?(?: [A-Z&][\w&.]*){{0,6}}? "
    r"(?:Ltd|Inc|Society(?! (?:of|for))|LLC|IEEE|GmbH|Authors?|Author\(s\))\.? ?"
)

# Notes that end an abstract, such as "图2。表1。参考文献15。"
_CLOSING_NOTE = re.compile(
    _SENTENCE_START + r"(?:"
    r"(?:(?:图|表|参考文献|参) ?\d+ ?[幅个篇条]?[。.,，;； ]*)*(?:参考文献|参) ?\d+ ?[篇条]?"
    r"|(?:[图表]\d+[。.] ?)+(?:参考文献\.\.\.)?"
    r"|\[(?:GRAPHICS?|Figure not available[^\]]*|ABSTRACT FROM [A-Z]+|PUBLICATION ABSTRACT)\]"
    r"|\(ABSTRACT TRUNCATED[A-Z\d ]*\)|Graphic(?:al)? [Aa]bstract:?|Communicated by [A-Z][^\n]{3,40}"
    r"|Supplement(?:ary|al) (?:materials?|data) (?:for|accompanying) this \w+ [a-z ]+ online"
    r"|(?:(?:crown )?copyright )?(?:\( ?c ?\)|published by) [^\n]{1,100}all rights reserved"
    r"|This article has supplementary materials? online"
    r"|This article is part of a Special Issue entitled[^\n]*"
    r"|(?:[A-Z][A-Za-z& ]+ \(\d{4}\),? [\d(), -]+\. )?(?:doi|DOI): ?10\.\d{4,}/\S+"
    r")[ .。]*\Z"
)
_CLOSING_CUES = (
    "参",
    "图",
    "表",
    "[",
    "ABSTRACT",
    "Graphic",
    "Communicated",
    "upplement",
    "reserved",
    "Special Issue",
    "10.",
)
_LONGEST_CLOSING_NOTE = 250

_PLACEHOLDER = re.compile(
    r"\W*(?:no abstract(?: is)?(?: available| provided| found)?(?: for this \w+)?"
    r"|(?:abstract )?(?:not |un)available|without abstract"
    r"|(?:an )?abstract is not available[^.]*|this \w+ (?:does not have an|has no) abstract"
    r"|n/?a|nan|none|null|(?:本文)?(?:暂无|无|没有)(?:中文)?(?:摘要)?(?:信息)?)\W*",
    re.IGNORECASE,
)
_LONGEST_PLACEHOLDER = 120


def without_boilerplate(abstract: str) -> str:
    """What the authors wrote, of an abstract that is normalised and unwrapped.

    >>> without_boilerplate("Tea grows. © 2020 by the authors. Licensee Some Press, Bern.")
    'Tea grows.'
    >>> without_boilerplate("[No abstract available]"), without_boilerplate("Copyright law is old.")
    ('', 'Copyright law is old.')
    """
    abstract = without_notices(abstract)
    for _ in range(3):  # one note can follow another
        tail = abstract[-_LONGEST_CLOSING_NOTE:]
        if not any(cue in tail for cue in _CLOSING_CUES):
            break
        if not (note := _CLOSING_NOTE.search(abstract, len(abstract) - len(tail))):
            break
        abstract = abstract[: note.start()].rstrip()
    return "" if len(abstract) <= _LONGEST_PLACEHOLDER and _PLACEHOLDER.fullmatch(abstract) else abstract


def without_notices(abstract: str) -> str:
    """Remove copyright and licence notices. Text after one stays: it may be a summary or a translation."""
    if not any(cue in abstract for cue in _CUES):
        return abstract
    kept, position = [], 0
    for notice in _NOTICE.finditer(abstract):
        if notice.start() >= position and (end := _notice_end(abstract, notice.start())) > notice.start():
            kept.append(abstract[position : notice.start()])
            position = end
    return " ".join(filter(None, map(str.strip, [*kept, abstract[position:]])))


def _notice_end(abstract: str, start: int) -> int:
    """A notice runs on while its sentences are legal wording or names."""
    end = start
    for sentence in _SENTENCE.finditer(abstract, start, start + _LONGEST_NOTICE):
        most_prose_words = 2 if end == start else 0
        if len(_PROSE_WORD.findall(sentence[0])) > most_prose_words and not _LEGAL_WORDS.search(sentence[0]):
            break
        end = sentence.end()
    run_in = _RUN_IN_NOTICE.match(abstract, start)
    return run_in.end() if run_in and end == start else end

"""The year and DOI that a paper prints about itself, as against those of the works that it cites."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from textfs_cli.ingest.dois import find_doi
from textfs_cli.ingest.paper.mastheads import MONTH, squeeze
from textfs_cli.ingest.pdf.jumps import Columns
from textfs_cli.ingest.pdf.lines import Line

# Patterns with no capitals are matched against text in lower case, without its spaces.
_YEAR = r"(?:19[2-9]|20[0-4])\d"
_MONTH = rf"(?:{MONTH}|spring|summer|fall|autumn|winter)"
_DAY = r"(?:\d\d?(?:[-–]\d\d?)?(?:st|nd|rd|th)?,?)?"
_DATE = rf"[:：]?(?:on)?{_DAY}(?:{_MONTH}\.?,?{_DAY}|\d\d?[./]\d\d?[./])?"


def _any_of(pattern: str) -> re.Pattern[str]:
    """Each `Y` in the pattern stands for a year, which it captures."""
    return re.compile(pattern.replace("Y", f"({_YEAR})"), re.VERBOSE)


# Numbers that look like the year of an issue: in dates of receipt, links, ISSNs and spans of years.
_OTHER_YEAR = _any_of(
    rf"""(?:received|revised|accepted|approved|review|submitted|online|inpmc)
      (?:inrevisedform|forpublication)? {_DATE} Y
    | (?:收稿|修回|修订|录用|接受|来稿)(?:日期|时间)?\W*Y[-\d年月日./]* | Y[-\d年月日./]*(?:收稿|收到|修回)
    | 10\.\d{{4,5}}/[!-~]+ | issn\W*\d{{4}}\W\d{{3}}[\dx] | (?<![\d:,])Y[-–—~]Y(?!\d)"""
)
_NOT_IMPRINT = re.compile(
    r"""download | licenseduse | academicjournalelectronic  # a library's or database's stamp
    | latexclassfiles | conference[’']17,july2017 | woodstock  # what a template prints until it is filled in
    | \[[jmcd]\] | ^\W?\d+[\]］] | ^[①-⑳] | ^(?:fig(?:ure|\.)|table|[图表])\d  # a reference, note or caption
    | 。 | 作者简介 | 基金 | 出生""",
    re.VERBOSE,
).search
_ISSUE = _any_of(
    rf"""
    # 2019年第3期, 2019年3月, 第12卷2019年, 某某学报2019,39(5)
      Y年 (?: 第?\d+[卷期] | 第.{{1,3}}[卷期] | \d\d?月(?!\d+日.{{12}}) | [一二三四五六七八九十]{{1,2}}月 )
    | [卷期],?Y(?:年|$) | [^\x00-\x7f]Y,\d+[(（]\d
    # 147(2020)113232, (2019)10:123, 061102(2016)
    | \d\(Y\)[\de] | \(Y\),?\d+[:,(] | \d,?\(Y\)(?:$|[a-z]{{4}})
    # 160(2008),17–46, 25(2020),no.3, crops,36(5),2020,1234–1240
    | \d\(Y\),(?:(?:pp\.)?\d+[-–]\d|(?:article|paper)?no\.\d) | [a-z\d)],Y,(?:pp\.)?\d+[-–]\d+$
    # crops2020;395:497, crops2023,15,1653
    | [a-z.,)]Y(?:{_MONTH}\d*)?[;,]\d+[(:,;（]
    # vol.3,no.2,2004, 2004,vol.112
    | (?:vol|no|issue)(?:ume|\.)?\d.*?(?<![\d–-])Y(?![\d–-])
    | (?<!\d)Y\W{{0,2}}(?:vol|no|issue)(?:ume|\.)?\d"""
)
# In a margin, a date is the issue's: mar.2018, 14january2014, 2019.1, 2019/03
_ISSUE_DATE = _any_of(
    rf"{_MONTH}[.,]{{0,2}}{_DAY}Y(?!\d{{5}}) | (?<![\d.])Y[./·年-](?:0?[1-9]|1[0-2])(?![\d%]|[./-]\d)"
)
# A date of publication ranks lower, and one in a biography is a birthday.
_NO_ISSUE_DATE = re.compile("published|作者|[男女、]").search
# 1000-1234(2019)05-0012-06
_ARTICLE_NUMBER = _any_of(r"\d{4}\W{1,2}\d{3}[\dx]\W?[(（]Y[)）] | 文章编号.{0,16}[(（]Y[)）]")
# Chinese journals put the year of the issue in the DOI: 10.3969/j.issn.1000-1234.2019.05.002
_DATED_DOI = _any_of(r"/j\.(?:cnki|issn)\S*?\.Y\.\d\d\.\d{3}$")
# proceedingsofthe2019conference, 31stconferenceon…(nips2017), kdd’16,august13-17,2016
_MEETING = _any_of(
    rf"""^(?:in|publishedasa|appearingin|\d+(?:st|nd|rd|th))?(?:proceedings|proc\.|conference).*?(?<![\d–-])Y(?![\d–-])
    | ^Y.*(?:conference|symposium|workshop|congress) | [’']\d\d,.*{_MONTH}.*,Y | pmlr\d+,Y"""
)
_PUBLISHED = _any_of(
    rf"(?:published|finalpublication|dateofcurrentversion|(?<!网络)(?<!在线)出版日期){_DATE}Y"
)
# The sign is often lost, or drawn as a c in a circle: ©2018ieee, c2016copyright, 2004bytheuniversity
_COPYRIGHT = _any_of(
    r"""(?:[©ⓒ](?:[a-z.,&()]{1,60}?)? | copyright[:c]* | \(c\) | ^\W?c?theauthor(?:s|\(s\))?,?) Y(?!\d)
    | ^\W?[a-z]?Y(?:copyright|by[a-z]|,?[a-z]*(?:association|society|elsevier|wiley|springer)
                   |ieee$|.*rightsreserved)
    | ^cY[a-z.]{6,40}$"""
)
_ONLINE = _any_of(
    rf"(?:(?:published|available)online|dateofpublication|firstpublished|(?:网络首发|网络出版|在线出版|优先出版)(?:日期|时间)){_DATE}Y"
)
# arxiv:2401.13138v6[cs.cy]17may2024, thisversionpostedmay3,2020
_ARXIV = _any_of(rf"arxiv:.{{8,40}}?\d{_MONTH}Y | versionposted{_DATE}Y")
# (dated:march3,2020), preprintsubmittedto…may3,2017, or a date alone
_DRAFT = _any_of(rf"^\W?(?:dated?|thisversion|thisdraft|preprint.*?)?{_DATE}(?<=[a-z,.\d])Y\W?$")
# A label whose date stands on the next line.
_OPEN_RECEIPT = re.compile(r"(?i)(?:received|revised|accepted|form):?$").search
# Chinese that names no volume or issue, or cites another work's.
_CHINESE_TEXT = re.compile(r"《|^(?!.*\d[卷期]).*[一-鿿]").search
# What introduces a paper's own citation.
_OWN_CITATION = re.compile(
    r"""\W?(?:(?:suggested|recommended)?citation(?!s)|(?:please|howto|to)?cite(?:this|as)|howtocite|acmreferenceformat
    |publishedinfinaleditedform|引[用文]格式|引用本文|本文引用|source:)""",
    re.VERBOSE,
).match
# (2019), . 2019. or , 2019, among the names and numbers of a citation
_CITED_YEAR = _any_of(r"\(Y\) | [a-z\]][.,]Y(?:[.,;(]|[a-z]{3})")
_REFERENCES = re.compile(r"\W*(?:参考文献|references?(?:andnotes)?|bibliography)\W*$").match
# [3] …, 3. Lee A …, ① …, or a note that says "See"
_ENTRY = re.compile(
    r"[\[［]\d+[\]］]|\d{1,2}\.? ?[A-Z][a-z]+,? [A-Z]|[①-⑳]|.*(?:\b[Ss]ee (?:also )?[A-Z]|\[[JMCD]\])"
).match
# doi:10.…, https://doi.org/10.…, or the DOI alone, at the start of a line or after a Chinese field
_DOI_LABEL = re.compile(
    r"(?:^|[^\x00-\x7f])\W*(?:doi|digitalobjectidentifier|https?://(?:dx\.)?doi|10\.\d{4})"
).search
# The DOIs of data sets and supplements, and of the paper that this one corrects or discusses.
_OTHER_DOI = re.compile(
    r"10\.(?:5281|5061|6084|7910|17605|17632)/|suppl|(?:erratum|correction|comment)(?:to|on)|originalarticle"
).search
_LONGEST_NOTICE = 5  # lines


def find_imprint(margins: Sequence[str], pages: Sequence[Columns], sideways: str) -> tuple[str, str]:
    """The year and the DOI, each empty unless it is printed.

    `margins` are the rows at the top and bottom of the first few pages, and `pages` are the first page and
    any cover sheet, with what stands above the title left out.
    """
    blocks = [block for page in pages for block in _blocks(page)]
    edges = [row for row in margins if not _NOT_IMPRINT(squeeze(row))]
    citations = [text for block in blocks if (text := _own_citation(block))]
    doi = _own_doi(blocks, citations, [*edges, sideways])
    blocks = [block for block in blocks if not _ENTRY(block[0]) or len(block) > _LONGEST_NOTICE]
    return _year(edges, citations, [*blocks, [sideways]], doi), doi


def _year(edges: list[str], citations: list[str], blocks: list[list[str]], doi: str) -> str:
    """The year of the issue, or else of the next best thing. A paper may be online long before its issue."""
    lines = [line for block in [*blocks, edges] for line in block if re.search(_YEAR, squeeze(line))]
    dated = [text for text in map(squeeze, lines) if not _NOT_IMPRINT(text)]
    margins = [_without_other_years(row) for row in edges if not _is_sentence(row)]
    cited = list(map(_without_other_years, citations))
    # A line of the text may hold a date too, but stands in a longer block.
    notices = [
        _without_other_years(line)
        for block in blocks
        if len(block) <= _LONGEST_NOTICE
        for above, line in pairwise(["", *block])
        if not (
            _is_sentence(line) or _is_sentence(above) or _NOT_IMPRINT(squeeze(line)) or _OPEN_RECEIPT(above)
        )
    ]
    evidence = (
        (_ARTICLE_NUMBER, dated),
        (_ISSUE, margins),
        (_ISSUE, cited),
        (_CITED_YEAR, cited),
        (_DATED_DOI, [doi]),
        (_ISSUE_DATE, [row for row in margins if len(row) < 90 and not _NO_ISSUE_DATE(row)]),
        (_MEETING, [*margins, *notices]),
        (_PUBLISHED, dated),
        (_ISSUE, [line for line in notices if len(line) < 90 and not _CHINESE_TEXT(line)]),
        (_COPYRIGHT, list(map(_without_other_years, dated))),
        (_ONLINE, dated),
        (_ARXIV, dated),
        (_DRAFT, [*margins, *notices]),
    )
    for pattern, texts in evidence:
        if years := Counter(found[found.lastindex or 0] for found in map(pattern.search, texts) if found):
            return years.most_common(1)[0][0]
    return ""


def _without_other_years(text: str) -> str:
    return _OTHER_YEAR.sub("|", squeeze(re.sub(r"10\.\d{4,5}/\S+", "|", text)))


def _is_sentence(line: str) -> bool:
    is_wordy = sum(word.isalpha() and word.islower() and len(word) > 3 for word in line.split()) > 4
    return is_wordy or bool(re.search("[的了是在]", line) and re.search("[，,、《]", line))


def _blocks(page: Columns) -> Iterator[list[str]]:
    """The groups of lines that stand close together in one size, down to any references."""
    for column in page:
        block: list[str] = []
        above: Line | None = None
        for line in column:
            if len(line.text) < 25 and _REFERENCES(squeeze(line.text)):
                yield from filter(None, [block])
                return
            if above and (
                line.y - above.y > 1.7 * line.size or abs(line.size - above.size) > 0.08 * line.size
            ):
                yield block
                block = []
            block.append(line.text)
            above = line
        yield from filter(None, [block])


def _own_citation(block: list[str]) -> str:
    """The lines after a label such as "Citation:", as one."""
    start = next((n for n, line in enumerate(block) if _OWN_CITATION(squeeze(line[:40]))), None)
    return "" if start is None else _join(block[start : start + 10])


def _own_doi(blocks: list[list[str]], citations: list[str], edges: list[str]) -> str:
    """A DOI that has a line or a label of its own, or else stands in the paper's own citation or a margin."""
    labelled, cited = [], set()
    for block in blocks:
        for number, line in enumerate(block):
            if "10." not in line:
                continue
            if _is_cited(block[max(number - 3, 0) : number], line):
                cited.add(line)
            elif _DOI_LABEL(squeeze(line)) or (re.search(r"(?i)\bdoi\b", line) and not _is_sentence(line)):
                labelled.append(_join(block[number : number + 2]))
    in_margins = [row for row in edges if row not in cited and not _OTHER_DOI(squeeze(row))]
    dois = (find_doi(_close_up(text)) for text in [*labelled, *citations, *in_margins])
    return next(filter(None, dois), "")


def _is_cited(above: list[str], line: str) -> bool:
    """Whether a line's DOI is that of another work: in a reference, in a sentence, or of the paper's data."""
    if _OTHER_DOI(squeeze(line)) or any(
        _OTHER_DOI(squeeze(each)) for each in above[-1:] if "10." not in each
    ):
        return True
    if line.startswith(("DOI", "Digital Object")):
        return False
    in_sentence = bool(above) and _is_sentence(above[-1]) and re.search("[a-z,:]$", above[-1]) is not None
    return in_sentence or any(map(_ENTRY, [*above, line]))


def _join(lines: list[str]) -> str:
    """One line, in which a DOI that was broken after a stop, stroke or hyphen is whole again."""
    text = lines[0]
    for line in lines[1:]:
        is_broken = re.search(r"(?:10\.|doi)\S*[./_-]$", text) and re.match(
            r"[a-z\d]\S*(?:$|\.? )|[A-Z]\S*\d", line
        )
        text += line if is_broken and not re.match(r"\d{4}-\d{3}[\dX]\b(?![-.])", line) else f" {line}"
    return text


def _close_up(text: str) -> str:
    """Chinese typesetters pad a DOI's punctuation: 10. 3969 / j. issn. 1000-1234. 2019. 05. 002"""
    text = text.replace("．", ".").replace("／", "/").replace("－", "-")
    return (
        re.sub(r" ?([./-]) ?(?=[a-z\d])", r"\1", text)
        if re.search(r"10\. \d|\d /|\d/ |/j\. ", text)
        else text
    )

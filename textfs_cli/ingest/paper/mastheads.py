"""What a publisher prints around a title: the journal, its issue, the kind of article, links and dates."""

import re

YEAR = r"(?<!\d)(?:19|20)\d\d"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
_ORDINAL = r"[\d〇一二三四五六七八九十百]{1,5}+"
# 2019, or the start of 201903 or 20190305
_ANY_YEAR = re.compile(YEAR + r"(?=(?:[01]\d)?(?:[0-3]\d)?(?!\d))").search
_REPUBLICAN_YEAR = re.compile(r"中华民国 ?(\d{2,3}) ?年").match  # as Taiwan counts, from 1912
# Typists write 〇 with whatever is round: 二○一八年, 二O一八年
_SPELT_YEAR = re.compile(r"\s*((?:一九|二[〇○零Ooο0])[〇○零Ooο0一二三四五六七八九]{2})年").match
_DIGITS = str.maketrans("〇○零Ooο一二三四五六七八九", "000000123456789")
_VOLUME = re.compile(r"(?<![a-z])vol(?:ume)?\W{0,3}\d|\d\s?卷", re.IGNORECASE).search
_ISSUE = re.compile(r"(?<![a-z])(?:no|issue)\W{0,3}\d|\d\s?期|增刊", re.IGNORECASE).search
# All of "2019年3月 第12卷 Vol.12 No.3"
_IMPRINT_WORDS = re.compile(
    rf"[\W\d_第卷期年月日总增刊]+|科技期刊|vol(?:ume)?|issue|{MONTH}|no|pp?\b", re.IGNORECASE
)
# The ways to cite an issue. A title may hold a year, but hardly one of these:
# 2019年第3期, 2019, 35(3), (2019) 120-128, 2019 Mar;35, 某某科技 2019.3, 2019 … Conference, 35卷第3期
_CITATION = re.compile(
    rf"""{YEAR} (?: \W{{0,2}} (?:年\W{{0,2}})? (?:\d\d?\ ?月号?\W{{0,2}})?
                     (?: 总?第?\ ?{_ORDINAL}\ ?期 (?![^\W\d总第]) | (?i:no|issue)\W{{0,2}}\d
                       | \d{{0,3}}\ ?[(（]\d\d?[)）] (?![^\W\d]) )
                   | \)\ ?\d+ (?:[-–:,]|$)
                   | (?:\ {MONTH} (?:\ \d\d?)?)? ;\ ?\d )
    | ^[^\x00-\x7f]{{2,12}} \s+ {YEAR} [./年] [01]?\d 月? $
    | ^{YEAR} .* (?:Conference|Symposium|Workshop) | conference\ paper
    | {_ORDINAL} \ ?卷\W? 第?\ ?{_ORDINAL} \ ?期""",
    re.VERBOSE,
).search
_LINK = re.compile(r"https?://|www\.|©|\b10\.\d{4}/|^(?:arXiv:|ISSN|Contents lists)").search
# A link alone, or a trail of them: 首页 > 过刊, Home > Issues
_WEB_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+$|(?:首页|当前位置).*>|[A-Z][A-Za-z ]+ > [A-Z]").match
# 2019年3月5日, 2019-03-05, 5 March 2019, 中华民国108年3月, 二〇一九年三月
_DATE = re.compile(
    rf"""{YEAR} (?: \ ?年\ ?\d\d?\ ?月 (?:\ ?\d\d?\ ?日)? | [-./][01]?\d (?:[-./][0-3]?\d)? )
    | (?:\d\d?\ )? \b{MONTH} \.?\ (?:\d\d?,\ )? {YEAR}
    | 中华民国\ ?\d+\ ?年\ ?\d+\ ?月 | (?:一九|二[〇○零])\w\w年 {_ORDINAL}月 (?:{_ORDINAL}日)?""",
    re.VERBOSE,
)
_DATING_WORDS = re.compile(r"\d:\d\d|来源|发[布表]|Published|Submitted|Updated|Posted").search
# Matched against a line in lower case, without its spaces:
# 某某学报（自然科学版）, 某某大学农学院, 硕士学位论文, 学号：…, journalof…
_PUBLISHER = re.compile(
    r""".{0,20} (?:学报|杂志) (?:[(（].{2,12}[)）])? | 科技期刊 | \w{2,12} (?:大学|学院) (?:\w{2,10}[系所院])?
    | .{0,20} (?:学位|毕业|[硕博学]士|首发) \W? (?:论文|设计) \W? (?:论文|设计)? \W?
    | (?:密级|学号|编号|学校代码|单位代码|journalof|proceedingsof|ieeetrans|acmtrans) .*""",
    re.VERBOSE,
).fullmatch
# ·论著·, -41-, researcharticle, openaccess
_RUBRIC = re.compile(
    r"""[·•【\[] \w{2,10} [·•】\]] | \W* \d{1,4} \W* | 论著 | 综述 | (?:研究|学术)(?:论文|报告|简报)
    | open(?:access)? | (?:original|research|review|regular|fulllength|short|brief|case)*
      (?:article|paper|research|review|communication|report) (?:openaccess)?""",
    re.VERBOSE,
).fullmatch
_SIGN_OF_LINK = re.compile(r"[./:>©SC]").search
_ENDS_IN_NUMBER = re.compile(r"[\d期]\W?$").search
_CLAUSE = re.compile("[的了是在]| (?:is|are|was|were|can) ").search
_LONGEST_LINE = 150


def find_year(text: str) -> str:
    if found := _ANY_YEAR(text, 0, 200):
        return found[0]
    if found := _SPELT_YEAR(text):
        return found[1].translate(_DIGITS)
    found = _REPUBLICAN_YEAR(text)
    return str(int(found[1]) + 1911) if found else ""


def read_masthead(lines: list[str], *, is_paper: bool, has_title: bool) -> tuple[int, str]:
    """How many lines a journal's name and issue take, or the head of a cover, and the year among them.

    No rule knows every journal's name, so a few unknown lines count too if a known one follows them.
    Where the document `has_title` from elsewhere, they may be its text, and only an issue proves otherwise.
    """
    end = unknown = 0
    year = ""
    for index, line in enumerate(map(str.strip, lines)):
        if not line:
            continue
        if _is_running_text(line):
            break
        is_expected = is_paper or end > 0
        is_next = is_expected and not unknown
        if is_expected:
            is_known = unknown < (1 if has_title else 3) and is_imprint(line)
        else:
            is_known = not unknown and _starts_masthead(line)
        if is_known or _is_issue(line, is_next or end > 0):
            end, unknown, year = index + 1, 0, year or _year_of(line)
        elif is_next and is_publisher(line):
            end, year = index + 1, year or (_year_of(line) if line.isascii() else "")
        else:
            unknown += 1
            if unknown > (2 if end else 4):
                break
    return end, year


def may_be_masthead(line: str) -> bool:
    """Whether the stripped first line of a text that has no sign of a paper could be part of a masthead."""
    return _starts_masthead(line) or _is_issue(line, False)


def _starts_masthead(line: str) -> bool:
    """A headline may mention an issue too, but goes on after it."""
    return bool(_WEB_ADDRESS(line) or (_ENDS_IN_NUMBER(line[-2:]) and _CITATION(line)))


def is_plain_prose(line: str) -> bool:
    return len(line) > _LONGEST_LINE or "。" in line


def is_imprint(line: str) -> bool:
    """Whether a stripped line near a title is a citation, link, date, page number or kind of article."""
    if _is_running_text(line):
        return False
    if _has_date(line) and (_CITATION(line) or is_dateline(line)):
        return True
    is_link = bool(_SIGN_OF_LINK(line) and (_LINK(line) or _WEB_ADDRESS(line)))
    return is_link or ((len(line) < 20 or line.isascii()) and _RUBRIC(squeeze(line)) is not None)


def cites_issue(line: str) -> bool:
    return _is_issue(line, False) or _CITATION(line) is not None


def is_publisher(line: str) -> bool:
    """Whether a line names a journal, a university or a kind of thesis."""
    return _PUBLISHER(squeeze(line)) is not None


def is_masthead(line: str) -> bool:
    """Whether a stripped line is known to be no title."""
    return is_imprint(line) or is_publisher(line) or _is_issue(line, True)


def is_dateline(line: str) -> bool:
    """Whether a stripped line says when the text came out, and is no sentence that has a date in it."""
    date = _has_date(line) and not _is_running_text(line) and _DATE.search(line)
    if not date:
        return False
    is_apart = not line[date.end() : date.end() + 1].isalpha() and "，" not in line
    is_all = len(line) - len(date[0]) < 3 or (date.start() == 0 and bool(_DATE.search(line, date.end())))
    return is_apart and (is_all or (len(line) < 80 and _DATING_WORDS(line) is not None))


def squeeze(text: str) -> str:
    return "".join(text.split()).casefold()


def _has_date(line: str) -> bool:
    """A quick look that spares most lines the patterns."""
    return "19" in line or "20" in line or "卷" in line or "月" in line


def _is_running_text(line: str) -> bool:
    if is_plain_prose(line):
        return True
    return (line.isascii() or "，" in line) and _CLAUSE(line) is not None


def _year_of(line: str) -> str:
    """Digits in a link or an identifier may look like a year."""
    return find_year(re.sub(r"(?:https?://|arXiv:|10\.\d{4}/)\S+|(?:ISSN|CN) ?[\d-]+", "", line))


def _is_issue(line: str, is_expected: bool) -> bool:
    """Whether a line gives a journal's volume and issue; or any of them, where one `is_expected`."""
    has_year = _has_date(line) and _ANY_YEAR(line) is not None
    if not (has_year or is_expected or "卷" in line or "ol" in line or "OL" in line):
        return False
    has_volume = _VOLUME(line) is not None
    marks = has_year + has_volume + (_ISSUE(line) is not None)
    if marks < (1 if is_expected else 2):
        return False
    names_journal = has_volume and marks > 1 and sum(map(str.islower, line.split())) < 6
    return names_journal or len(_IMPRINT_WORDS.sub("", line)) <= 2 * marks - 2

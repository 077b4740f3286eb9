"""The unlabelled lines at the top of a paper: masthead, title, authors and affiliations."""

import re

from textfs_cli.text.lines import HAN, indent, runs_on, unwrap

_TOP = 40  # lines in which front matter is looked for
_LONGEST_TITLE = 120  # columns: a Chinese character takes two
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?=(?:[01]\d){0,1}(?:[0-3]\d)?(?!\d))")
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b"
_VOLUME = re.compile(r"\bvol(?:ume)?\W{0,3}\d|第?\s?\d\s?卷", re.IGNORECASE)
_ISSUE = re.compile(r"(?<![a-z])(?:no|issue)\W{0,3}\d|\d\s?期|增刊", re.IGNORECASE)
_IMPRINT = re.compile(
    rf"vol(?:ume)?|no|issue|pp?\b|{_MONTH}|科技期刊|[第卷期年月日总增刊]|[\W\d_]", re.IGNORECASE
)
_JOURNAL = re.compile(
    r"(?:学报|杂志|期刊)\s?(?:[(（].{2,12}[)）])?$|^(?:journal|proceedings|transactions|acta) |^arxiv:|^issn"
    r"|^(?:ieee|acm) trans|^https?://\S+$|^www\.\S+$",
    re.IGNORECASE,
)
_COVER = re.compile(r"(?:学位|毕业|[硕博学]士)(?:论文|设计)\W?(?:论文|设计)?\W?$|^\w{2,12}(?:大学|学院)$")
_HAS_HAN = re.compile(f"[{HAN}]").search
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖萧田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔"
    "钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常温康施文牛樊"
    "葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路"
    "游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟"
    "应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌"
    "奚皮粟冼蔺楼盘满闻厉伊仝区郜阚花权强帅屠朴盖练廉禹井祖漆巴丰支卿狄平计索宣晋初容敬扈晁浦戎伏鹿薄邸雍辜裘欧诸某"
)
_NAME = rf"(?:[{_SURNAMES}]\s{{0,3}}[{HAN}]{{1,2}}|(?:欧阳|司马|上官|诸葛)[{HAN}]{{1,2}})"
_AUTHORS = re.compile(rf"\W{{0,3}}(?:{_NAME}(?:[\W\da-d]++|$))++").fullmatch
_LATIN_AUTHORS = re.compile(
    r"(?:[Bb]y )?(?:(?:[A-Z][\w.'’-]*+ ?){2,4}+(?:[\d*†‡∗,，;& ]|and )*+)++"
).fullmatch
_INSTITUTION = re.compile(
    r"大学|学院|学校|研究[所院室]|实验室|中心|公司|医院|[系局厅站所]\W|Universit|Institut|College|Dep(?:t|artment)"
    r"|School|Laborator|Academy|Cent(?:er|re)|Inc\b"
).search
_ADDRESS = re.compile(r"(?<!\d)\d{6}(?!\d)|^\W{0,2}[(（]|^\d\W?\s?\D|[,，]").search
_CONTACT = re.compile(r"\w@\w|\}@").search
_FOOTNOTE_MARK = re.compile(r"(?:[*∗†①②☆]{1,3}|(?<=[^\x00-\x7f])\d\)|\[\d\])$")


def is_chinese(text: str) -> bool:
    """Whether Chinese has most to say, given that a character says as much as several letters."""
    sample = text[:: len(text) // 200 + 1]
    return len(sample.encode(errors="ignore")) > 1.3 * len(sample)


def find_year(text: str) -> str:
    found = _YEAR.search(text[:200])
    return found[0] if found else ""


def read_top(text: str, title: str, *, is_paper: bool, keep_spaces: bool) -> tuple[str, str, str]:
    """Divide the start of a document into its title, its year and the text that follows them.

    Unless it `is_paper`, a line is dropped only on strong evidence, since news has no front matter.
    """
    *lines, rest = text.lstrip("\n").split("\n", _TOP)
    if len(lines) < _TOP:
        lines, rest = [*lines, rest], ""
    year = ""
    start = _end_of_masthead(lines, is_paper)
    if start:
        is_paper, year = True, find_year(" ".join(filter(_is_imprint, lines[:start])))
    if title:
        first, end = _find_title(lines, title)
        if end and (is_paper or not any(map(str.strip, lines[:first]))):
            start = 0 if any(map(_is_prose, lines[:first])) else first
        del lines[first:end]
        start = min(start, len(lines))
    else:
        while start < len(lines) and not lines[start].strip():
            start += 1
        end = start + _title_length(lines[start:], is_paper, bool(rest))
        title = join_title(lines[start:end], keep_spaces)
        start = end
    remainder = "\n".join([*lines[start:], rest] if rest else lines[start:])
    return title, year, skip_bylines(remainder, is_paper=is_paper) if title else remainder


def join_title(lines: list[str], keep_spaces: bool) -> str:
    title = ""
    for line in filter(None, map(str.strip, lines)):
        is_spaced = title and (
            keep_spaces or (title[-1].isascii() and line[0].isascii() and title[-1] != "-")
        )
        title += " " + line if is_spaced else line
    return _FOOTNOTE_MARK.sub("", unwrap(title, keep_spaces)).strip()


def skip_bylines(text: str, *, is_paper: bool) -> str:
    """Drop the authors, affiliations and translated title that the text starts with."""
    lines = text.split("\n", _TOP)
    chinese = is_paper and is_chinese(text)
    end = 0
    for index, line in enumerate(map(str.strip, lines[:_TOP])):
        if not line:
            continue
        if _is_affiliation(line, is_paper):
            end = index + 1
        elif _is_authors(line) or (chinese and len(line) > 8 and not _HAS_HAN(line)):
            end = index + 1 if is_paper else end
        else:
            break
    return "\n".join(lines[end:]) if end else text


def keep_prose(text: str) -> str:
    """What is running text among front matter, where columns were read in the wrong order."""
    lines = text.split("\n")
    prose = [index for index, line in enumerate(lines) if _is_prose(line)]
    if not prose:
        return ""
    start = prose[0]
    while start and _columns(lines[start - 1]) > 40 and not _is_affiliation(lines[start - 1].strip(), True):
        start -= 1
    return "\n".join(lines[start:])


def drop_translated_title(text: str) -> str:
    """Drop the English lines that end Chinese text before an English abstract."""
    lines = text.rsplit("\n", _TOP)
    while lines and len(lines[-1]) < 400 and not is_chinese(lines[-1].replace("\u3000", "")):
        lines.pop()
    return "\n".join(lines)


def _columns(line: str) -> int:
    line = line.strip()
    return (len(line) + len(line.encode(errors="ignore"))) // 2


def _is_prose(line: str) -> bool:
    line = line.strip()
    if "。" in line:
        return True
    if is_chinese(line):
        return len(line) > 30 and line.count("的") > 1 and ("，" in line or "," in line)
    return len(line) > 60 and sum(map(str.islower, line.split())) > 12


def _is_imprint(line: str) -> bool:
    """Whether a line gives a journal's volume, issue or date."""
    if len(line) > 150 or not any(map(str.isdigit, line)) or "。" in line:
        return False
    marks = bool(_VOLUME.search(line)) + bool(_ISSUE.search(line)) + bool(_YEAR.search(line))
    return (
        marks == 3
        or (marks > 0 and len(_IMPRINT.sub("", line)) <= 2 * marks - 2)
        or _names_volume(line, marks)
    )


def _names_volume(line: str, marks: int) -> bool:
    return marks == 2 and bool(_VOLUME.search(line)) and sum(map(str.islower, line.split())) < 4


def _end_of_masthead(lines: list[str], is_paper: bool) -> int:
    """How many lines the journal's name and issue take, or a thesis's cover lines."""
    end = others = 0
    for index, line in enumerate(map(str.strip, lines)):
        if not line:
            continue
        if _is_imprint(line) and (
            end or _VOLUME.search(line) or _ISSUE.search(line) or (is_paper and not others)
        ):
            end, others = index + 1, 0
        elif (is_paper or end) and not others and (_JOURNAL.search(line) or _COVER.search(_squeeze(line))):
            end = index + 1
        elif end and not others and not _IMPRINT.sub("", line):
            end = index + 1
        else:
            others += 1
            if others > (1 if end else 3) or _columns(line) > 100 or "。" in line:
                break
    # The name may be printed again in English under the issue.
    return end


def _squeeze(text: str) -> str:
    return "".join(text.split()).casefold()


def _find_title(lines: list[str], title: str) -> tuple[int, int]:
    """The span of lines that spell a known title, or an empty one."""
    wanted = _squeeze(title)
    for first in range(len(lines)):
        spelt = ""
        for end, line in enumerate(lines[first:], first + 1):
            spelt += _squeeze(line).lstrip("#")
            if wanted in (spelt, _FOOTNOTE_MARK.sub("", spelt[:400])):
                return first, end
            if not spelt or not wanted.startswith(spelt):
                break
    return 0, 0


def _title_length(lines: list[str], is_paper: bool, goes_on: bool) -> int:
    """How many of the lines are the title: none, if the text starts at once."""
    if not lines:
        return 0
    first = lines[0].strip()
    if _columns(first) > _LONGEST_TITLE * (2 if is_paper else 1) or "。" in first or first[-1] in "，,；;":
        return 0
    if is_paper:
        length, chinese = 1, bool(_HAS_HAN(first))
        for line in map(str.strip, lines[1:4]):
            if not line or bool(_HAS_HAN(line)) != chinese or _is_prose(line):
                break
            if _is_affiliation(line, True) or (_is_authors(line) and not _dangles(lines[length - 1])):
                break
            length += 1
        # Lines that lead into running text are its first lines.
        return length if length == 1 or not runs_on(lines[:8])[length - 1] or _stops(lines, length) else 1
    if first[-1] in ".:：" or (not any(map(str.strip, lines[1:])) and _columns(first) > _LONGEST_TITLE / 2):
        return 0
    wrapped = runs_on(lines[:12])
    if len(lines) > 1 and indent(lines[0]) >= indent(lines[1]) + 6:  # centred
        has_second_line = len(lines) > 2 and not wrapped[1] and 0 < _columns(lines[1]) < _columns(first)
        return 2 if has_second_line and "。" not in lines[1] else 1
    return 0 if wrapped[0] else 1


def _stops(lines: list[str], length: int) -> bool:
    return not _is_prose(lines[length])


def _dangles(line: str) -> bool:
    return (
        line.rstrip()
        .lower()
        .endswith(("的", "与", "和", "及", "对", "在", ":", " of", " for", " and", " in"))
    )


def _is_authors(line: str) -> bool:
    return len(line) < 200 and bool(_AUTHORS(line) or _LATIN_AUTHORS(line))


def _is_affiliation(line: str, is_paper: bool) -> bool:
    if len(line) > 300 or "。" in line.rstrip("。)）") or _is_prose(line.rstrip("。")):
        return False
    is_bracketed = line[0] in "(（" and line[-1] in ")）"
    if not is_paper:
        return bool(_INSTITUTION(line)) and (is_bracketed or bool(re.search(r"(?<!\d)\d{6}\W?$", line)))
    return bool(
        _CONTACT(line) or (_INSTITUTION(line + " ") and _ADDRESS(line)) or re.search(r"\d{6}\W?$", line)
    )

"""Unlabelled lines about who wrote a paper: names, affiliations, biographies, funding and dates."""

import re

from textfs_cli.ingest.paper.mastheads import is_imprint, is_publisher
from textfs_cli.text.lines import HAN, has_han

_MOST_LINES = 40
_LONGEST_LINE = 300
_LONGEST_CREDIT = 500
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖萧田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔"
    "钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常温康施文牛樊"
    "葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路"
    "游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟"
    "应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌"
    "奚皮粟冼蔺楼盘满闻厉伊仝区郜阚花权强帅屠朴盖练廉禹井祖漆巴丰支卿狄平计索宣晋初容敬扈晁浦戎伏鹿薄邸雍辜裘欧诸赖"
    "洪钮某"
)
# A run of Chinese, or a name of two characters with a gap in it: 王小明, 王　明
_NAME = re.compile(rf"[{HAN}]\s{{1,3}}[{HAN}](?![{HAN}])|[{HAN}]+")
# Ann Lee1,2*, Carl van Dam and Bo Chen, Member, IEEE
_LATIN_NAMES = re.compile(
    r"(?:[Bb]y |\d[a-z]{2} )?(?:(?:[A-ZÀ-Þ][\w.'’-]*+\s?(?:(?:van|von|der?|da|la) )*+){2,4}+"
    r"(?:[\d*†‡∗,，;&·|()\s]|and |[a-f]\b|(?:Member|Fellow), IEEE|IEEE)*+)++\.?"
).fullmatch
# 某某大学, 某某局农业处, Dept. of Soil
_INSTITUTION = re.compile(
    r"大学|学院|学校|研究[所院室]|实验室|中心|公司|医院|(?:办公室|分行|[局厅]\w{2,4}[处科])\s|[系局厅站所院校](?!\w)|Universit|Institut|College"
    r"|Dep(?:t|artment)|School|Laborator|Academy|Cent(?:er|re)|Inc\b"
).search
# A bracket at either end, a leading number or a comma: （某某大学，北京）
_ADDRESS = re.compile(r"^\W{0,2}[(（]|[)）]$|^\d|[,，]").search
# The end of "北京 100000）" or "100000, China"
_POSTCODE = re.compile(r"(?<![\d.])\d{6}(?:\W{1,3}[A-Za-z. ]{3,12})?\W{0,3}$").search
_SIX_DIGITS = re.compile("[0-9][0-9]{5}").search
_E_MAIL = re.compile(r"[\w}]@\w").search
_SENTENCE = re.compile(r"[的了是在说将。].|\b(?:is|are|was|were|has|have|said|we|that)\b").search
# 国家某某基金资助, 某某（1980—），男，, 2019-03-01收稿, This work was supported by
_CREDIT = re.compile(
    r"(?:基金|计划|项目|课题)[^。]{0,30}资助|资助(?:项目|课题)|^\W{0,3}(?:本文)?系.{0,30}(?:基金|课题|项目)"
    r"|[,，：\s][男女][,，\s]|士生导师|^完成人员?[:：]|\d{4} ?年(?:\d\d?月)?出?生"
    r"|[(（]\d{4}\W{1,4}[)）][,，]|研究(?:方向|领域)(?:为|是|[:：])"
    r"|\d\s?(?:收稿|收到|修回|修稿)|收稿日期|责任编辑"
    r"|作者(?:简介|单位)|^\W(?:本文)?作者[系为:：]|^参考文献\W略"
    r"|(?:work|research|study) (?:was|is) (?:\w+ )?(?:supported|funded) "
).search


# Credits that are plain enough to be dropped from any text, and not only from a paper:
# 本文系某某基金资助成果, 作者单位：…, 责任编辑：某某, 某某，男，…教授
_PLAIN_CREDIT = re.compile(
    r"""\W{0,3} (?:
        本(?:文|项?研究|课题|工作) .{0,8} [系为是受获得] .{0,40} (?:基金|课题|项目)
        .{0,60} (?:资助|成果.{0,4}$|成果之一)
      | (?:\d\))? \w{0,30} (?:基金|计划) \w{0,8} 资助(?:项目|课题)(?!\w)
      | (?:本文)?作者(?:系|单位) | 版权所有 | 转载请?注明
      | (?:\w{2,4}\W{1,2})? 责任编辑[:：] | (?:来源|审核|校对)[:：].{1,20}$
      | \w{2,4} (?:[(（].{4,12}[)）])? [,，\s]+ (?:[男女][,，]|\d{4}年生|生于\d{4})
        .{0,80} (?:教授|讲师|研究[员方领])
    )""",
    re.VERBOSE,
).match
# *本文得到…, 本研究…谨致谢意
_THANKS = re.compile(
    r"\*(?=.{0,30}(?:本文|作者|论文|资助))|本(?:文|项?研究|课题).{0,150}(?:[感致]谢|谢[意忱])"
).match
# 某某.小麦[J]., 出处 《某某学报》2019
_SELF_CITATION = re.compile(r"\[J(?:/OL)?\]|^(?:出处|基金)\s[《国].*\d{4}").search
# By Ann Lee, 文/某某, 本报记者 某某
_SIGNED = re.compile(
    r"[Bb]y [A-Z][\w.'’-]* [A-Z].{1,60}(?<!\.)$|(?:文 ?/|[□●◎■]|(?:本报)?记者\s).{2,12}$"
).match
# Ann Lee, Bo Chen and Carl D. Meyer
_FULL_NAMES = re.compile(r"(?:[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z]+(?:, and |, | and |$)){2,}").fullmatch
_WIDE_GAP = re.compile(r"\s{2,}+|[\t\u3000]")
_SHORTEST_TITLE = 8


def is_byline(line: str) -> bool:
    """Whether a stripped line of a paper's front matter names its authors or their workplace."""
    return len(line) < _LONGEST_LINE and (is_signature(line) or _is_names(line) or is_affiliation(line))


def is_signature(line: str) -> bool:
    """Whether a stripped line can only be a byline, even in news: it is marked as one, or lists names."""
    if len(line) > 80:
        return False
    if line.isascii():
        return bool(_SIGNED(line) or (_FULL_NAMES(line) and not _SENTENCE(line)))
    if _SIGNED(line):
        return _is_names(re.sub(r"^(?:文|(?:本报)?记者)", "", line))
    if line[0] not in _SURNAMES:
        return False
    names = line.replace("、", " ").replace("，", " ").replace(",", " ").split()
    return len(names) > 1 and all(name[0] in _SURNAMES and 2 <= len(name) <= 3 for name in names)


def without_names(line: str) -> str:
    """A title's line without the authors that follow after a wide gap."""
    found = _WIDE_GAP.search(line := line.strip(), _SHORTEST_TITLE)
    names = line[found.end() :] if found else ""
    is_signed = len(names) > 2 and names[0] in _SURNAMES and _is_names(names)
    return line[: found.start()] if found and is_signed else line


def skip_bylines(text: str, chinese: bool) -> str:
    """Drop the authors, affiliations and translated title that a paper's text starts with."""
    lines = text.split("\n", _MOST_LINES)
    end = 0
    for index, line in enumerate(map(str.strip, lines[:_MOST_LINES])):
        if not line:
            continue
        is_translation = chinese and 8 < len(line) < _LONGEST_LINE and not has_han(line)
        if not (is_translation or is_byline(line) or _is_publishing(line)):
            break
        end = index + 1
    return "\n".join(lines[end:]) if end else text


def has_address(text: str) -> bool:
    """Whether a line under the title gives a Chinese workplace and postcode, as a paper's does."""
    if text.isascii() or not _SIX_DIGITS(text, 0, 600):
        return False
    lines = [line for line in map(str.strip, text[:600].split("\n")) if line][1:5]
    return any(
        _POSTCODE(line) and has_han(line) and _INSTITUTION(line) and not _SENTENCE(line) for line in lines
    )


def skip_credits(text: str) -> str:
    """Drop the lines that carry a footnote on: more biographies, affiliations or grants."""
    lines = text.split("\n", _MOST_LINES)
    end = 0
    for index, line in enumerate(map(str.strip, lines[:_MOST_LINES])):
        if line:
            if not (_is_credit(line) or (line.isascii() and is_imprint(line))):
                break
            end = index + 1
    return "\n" + "\n".join(lines[end:]) if end else text


def drop_closing_credits(text: str, is_paper: bool) -> str:
    """Drop the biographies, affiliations and grants that follow the last paragraph."""
    is_credit = _is_credit if is_paper else _is_plain_credit
    end = len(text)
    for _ in range(_MOST_LINES):
        start = text.rfind("\n", 0, end)
        if start < 0 or not is_credit(text[start + 1 : end]):
            break
        end = start
    return text[:end]


def _is_publishing(line: str) -> bool:
    """Whether a line tells where a paper comes from or how to cite it."""
    return is_imprint(line) or (len(line) < 30 and is_publisher(line)) or bool(_SELF_CITATION(line, 0, 200))


def _is_plain_credit(line: str) -> bool:
    return len(line) < _LONGEST_LINE and _PLAIN_CREDIT(line) is not None


def _is_credit(line: str) -> bool:
    """A paragraph that mentions a grant or a birth is no credit, unless it does so at once."""
    if len(line) > _LONGEST_CREDIT:
        return False
    return bool(
        _CREDIT(line, 0, 80 if len(line) < 80 else 25)
        or _PLAIN_CREDIT(line)
        or _THANKS(line)
        or is_affiliation(line)
    )


def _is_names(line: str) -> bool:
    names = _NAME.findall(line)
    if not names:
        return bool(_LATIN_NAMES(line))
    lengths = [len("".join(name.split())) for name in names]
    surnames = sum(name[0] in _SURNAMES for name in names)
    if len(names) == 1:
        return surnames == 1 and 2 <= lengths[0] <= 3 and not re.search("[A-Z]{2}|[e-z]", line)
    # Two names may have lost the space between them.
    return (
        min(lengths) <= 4
        and max(lengths) <= 9
        and not _SENTENCE(line)
        and 2 * surnames >= len(names)
        and line[-1] not in "、。"
    )


def is_affiliation(line: str) -> bool:
    if _SENTENCE(line):
        return False
    if _INSTITUTION(line):
        last_name = _NAME.findall(
            line.rpartition(" " if " " in line else "\u3000")[2] if has_han(line) else ""
        )
        is_signed = len(line.split()) > 1 and bool(last_name) and len(last_name[-1]) <= 3
        return bool(is_signed or _ADDRESS(line) or _POSTCODE(line) or _E_MAIL(line))
    return bool((_E_MAIL(line) and len(line.split()) < 6) or (_POSTCODE(line) and not line.isascii()))

"""Text to blocks: which lines really are labels or headings, and what stands under each."""

import re
from dataclasses import dataclass
from functools import lru_cache

from textfs_cli.ingest.paper.label_names import KINDS, Kind, label_pattern
from textfs_cli.text.lines import SENTENCE_ENDS

_FIELDS = {"title", "keywords", "abstract", "catalogue", "note", "text"}
# Everyday words, which are labels only before a colon or in brackets.
_EVERYDAY = {"标题", "题目", "日期", "作者", "译者", "编辑", "本文作者", "第一作者", "全文", "正文"}
# These may also start a headline or a wrapped line, so they need a short value and a line above that ends.
_VAGUE = {
    "发表时间",
    "年份",
    "期刊",
    "出处",
    "专辑",
    "专题",
    "页数",
    "citation",
    "published",
    "subjects",
    "correspondence",
}
_LONGEST_NOTE = 400
_LONGEST_CHINESE_HEADING = 40

_TELLING_WORDS: dict[Kind, re.Pattern[str]] = {
    "conclusion": re.compile(
        "结 ?[论语]|结束语|^(?:全文)?总结(?:$|[与和及])|^小结"
        "|[与和及]小结$|[Cc](?i:onclu(?:sion|ding))|^S(?i:ummary and)"
    ),
    "introduction": re.compile("[引前] ?言|[绪导] ?论|^I(?i:ntroduction)"),
    "discussion": re.compile("^(?:讨论|D(?i:iscussion))"),
}
_ANY_TELLING_WORD = re.compile("|".join(names.pattern for names in _TELLING_WORDS.values())).search
# A year, 《, a link, [J], an opening "1." or an e-mail address
_CITATION = re.compile(r"(?:1[89]|20)\d\d|《|https?:|\[[JMCD]\]|\A\W*1\W|@")
# ①某某：《小麦》, or "1. Lee, 2019"
_FIRST_CITATION = re.compile(r"\s*+(?:①|\W?1\W).*(?:《|(?:19|20)\d\d)").match
# What may follow "Appendix": "A", "B: Proofs", "调查问卷", but no sentence
_APPENDIX_TITLE = re.compile(
    r"(?:[A-Z\d一二三四五](?:[.:：\s][^。，,]{0,80})?|[^。，,a-z]{0,20})(?<!\.)$"
).match
# 3 May 2019, May 3, 2019, 10.1234
_DATE_OR_DOI = re.compile(r"(?:\d\d? )?[A-Z][a-z]+\.? [\d, ]*\d{4}|10\.\d{4}").match
# "[1] …\n[2]", with the first entry captured
_TWO_CITATIONS = re.compile(r"\s*+.1.(.*?)\n[^\S\n]*[\[〔]2[\]〕]", re.DOTALL).match
# Three short items under the word: on a home page, "Abstract" is one link among others.
_MENU = re.compile(r"(?:\n++(?:[ -~]{1,25}(?<!\.)|[ -~]{1,80}:)(?![^\n])){3}").match
_UNITS = "年月日时个名位种项次万亿天岁家国"  # which make a number a quantity
# The end of "绪论……1" or "Abstract (iv)"
_PAGE_NUMBER = re.compile(r"[\s.…·\-(（](?:\d{1,3}|[IVXivx]{1,5})[)）]?$")
# Labels that follow other text on its line: …。关键词：, …. Keywords:, …(3)Abstract, …【摘要】
_RUN_IN = re.compile(
    r"[关摘中KA【](?:(?<=[。.\s]关)键[词字] ?[:：]|(?<=。关)键词\s"
    r"|(?<=[。\s]摘)\s{0,2}要 ?[:：]|(?<=中)图法?分类号\W{0,3}[A-Z]"
    r"|(?:(?<=[.。] K)|(?<=[.。]K))ey ?words ?[:：—]|(?<=[\s)]A)bstract ?[:：]"
    r"|(?<=\d\)A)bstract |(?<=【)(?:摘要|关键[词字])】)"
)
# In a paper that has lost all its line ends, headings do too: …。 2 方法 …, …. 3. Results We …, 参考文献[1]
_RUN_IN_HEADING = re.compile(
    r"""[0-9参] (?<=[。.\s].) (?:
        (?<!参) (?= [.、]?\ ?(?:[引前]言|结[论语果]|结束语|(?:材料与|研究)?方法|讨论)\s
                  | \.?\ (?:Introduction|Methods|Results|Conclusions?)\ [A-Z] )
      | (?<=参) (?=考文献\W{0,3}\[1\]) )""",
    re.VERBOSE,
)
_SECOND_LINE = re.compile(r"[^\n]*+\n\s*+\S").match
_FRONT = 3000  # characters in which run-in labels are looked for


@dataclass(slots=True)
class Block:
    kind: Kind
    label: str  # as printed
    name: str = ""  # the label in lower case, without its number and spaces
    number: str = ""  # without spaces and stops, such as 3, 三 or 第3章
    text: str = ""  # up to the next label

    @property
    def is_bracketed(self) -> bool:
        return "】" in self.label or "]" in self.label

    @property
    def stands_alone(self) -> bool:
        """Whether the label has its line to itself."""
        return self.text[:1] in ("\n", "")


def cut_blocks(text: str) -> list[Block]:
    """Cut the text at each label and top-level heading. The first block is of kind "start"."""
    if not _SECOND_LINE(text):
        text = _RUN_IN_HEADING.sub(lambda first: "\n" + first[0], text)
    text = f"\n{_RUN_IN.sub(_start_line, text[:_FRONT])}{text[_FRONT:]}"
    blocks = [Block("start", "")]
    start = position = 0
    search = label_pattern().search
    while found := search(text, position):
        position = found.end()
        if block := _read_label(found):
            blocks[-1].text = text[start : found.start()]
            blocks.append(block)
            if not block.name and block.label:  # a heading in the author's words takes its whole line
                position = _end_of_line(text, position)
            elif block.kind == "contents":
                position = _end_of_contents(text, position)
            start = position
    blocks[-1].text = text[start:]
    return blocks


def _end_of_line(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _start_line(label: re.Match[str]) -> str:
    before = label.string[max(label.start() - 12, 0) : label.start()].rpartition("\n")[2]
    return "\n" + label[0] if len(before.strip()) > 1 else label[0]


def _read_label(found: re.Match[str]) -> Block | None:
    """The block that a match opens, unless it is only running text that looks like a label."""
    hashes, number, bracket, name, gap, close, words = found.groups()
    text, end = found.string, found.end()
    number = "".join(number.split()).rstrip(".、，:|") if number else ""
    if name is None:
        return _read_heading(found, words, number) if words else _read_first_citation(found)
    key = _key(name)
    kind = KINDS.get(key, "heading")
    if bracket and close and kind in _FIELDS:
        return Block(kind, found[0], key)

    rest = text[end : end + _LONGEST_NOTE + 1].partition("\n")[0]
    is_set_off = bool(close or gap > " ")
    if key == "summary" and (number or found.start() > max(_FRONT, len(text) / 2)):
        kind = "conclusion"
    if kind == "references":
        is_label = (not rest or bool(close) or rest[:2] in ("[1", "〔1")) and _cites(key, text, end)
    elif kind == "courtesy" and rest:
        is_closing = 2 * found.start() > len(text) and key != "声明" and close != "；" and _is_new_line(found)
        is_spaced = bool(gap) and not rest[0].islower() and key not in ("funding", "declaration")
        is_label = (is_set_off or is_spaced) if is_closing else is_set_off and key.startswith(("致谢", "ack"))
        kind = "note"
    elif key in _VAGUE and not number:
        is_label = found.start() > 0 and "。" not in rest and len(rest) < 200 and _is_run_in(found)
    elif kind == "appendix":
        is_label = bool(_APPENDIX_TITLE(rest))
    elif number and (kind in _FIELDS or (rest and not (is_set_off or "。" in rest or len(rest) > 80))):
        return _read_heading(found, name + gap + rest, number, rest)
    elif kind == "abstract" and key.isascii() and not close and _MENU(text, end):
        is_label = False
    elif kind in _FIELDS:
        is_label = _is_field(kind, key, rest, close or "", bool(gap or bracket or hashes))
    else:
        is_label = not rest or bool(number) or (key != "background" and _is_run_in(found))
    if is_label:
        return Block(kind, found[0], key, number)
    return _read_heading(found, name + gap + rest, number, rest) if hashes else None


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    return "".join(name.lower().replace("-", "").split())


def _is_run_in(found: re.Match[str]) -> bool:
    """Whether a label shares its line with a paragraph, as in `结论：…`, and ends no sentence."""
    return (found["close"] or "")[:1] in (":", "：", "】") and _is_new_line(found)


def _is_new_line(found: re.Match[str]) -> bool:
    """Whether a name starts its line by design, and not because a sentence was wrapped there."""
    above = found.string[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2].strip()
    is_field = "：" in above[:8] or "】" in above[:8]
    return found["name"].isascii() or is_field or len(above) < 20 or above[-1] in SENTENCE_ENDS


def _is_field(kind: Kind, key: str, rest: str, close: str, is_set_off: bool) -> bool:
    """Whether a field's name labels the rest of its line, or only begins a sentence."""
    if kind in ("catalogue", "note", "title") and len(rest) > _LONGEST_NOTE:
        return False
    if ":" in close or "：" in close:
        return True
    if kind == "abstract" and key != "summary":
        if key.isascii():
            return bool(close) or not (rest[:1].islower() or rest[:1] in (",", ")", "|"))
        return not rest or bool(close) or is_set_off or rest[0] == "本"
    if kind == "keywords":
        is_sentence = "。" in rest.rstrip("。 ") or rest.startswith(("are ", "is ", "and "))
        return not is_sentence and (is_set_off or bool(close) or not rest or "；" in rest or "," in rest)
    if not rest:
        return key in ("summary", "正文", "作者简介", "作者单位", "ccsconcepts")
    if key.isascii():
        return kind == "note" and bool(_DATE_OR_DOI(rest))
    return key not in _EVERYDAY and (is_set_off or rest[0].isascii())


def _read_heading(found: re.Match[str], words: str, number: str, unmatched: str = "") -> Block | None:
    """A numbered or marked heading in the author's own words."""
    words, label = words.strip(), found[0] + unmatched
    if found["hashes"]:
        label = f"\n\n{label.strip().lstrip('# ')}\n"
    elif not _is_heading(found, words, number):
        return None
    elif words.isascii() and words[-1] != "-":
        label += "\n"  # too narrow to be told from a wrapped line by its length
    kind: Kind = "heading"
    if len(words) <= (50 if words.isascii() else 14) and _ANY_TELLING_WORD(words):
        kind = next((kind for kind, names in _TELLING_WORDS.items() if names.search(words)), kind)
    return Block(kind, label, "", number)


def _is_heading(found: re.Match[str], words: str, number: str) -> bool:
    """Whether a line that starts with a number is no item of a list, wrapped sentence or title."""
    if len(words) > (80 if words.isascii() else _LONGEST_CHINESE_HEADING) or words[-1] in ",，、.":
        return False
    if words[0].islower() or (number.isdigit() and ("，" in words or words.count(".") > 1)):
        return False
    above = found.string[max(found.start() - 200, 0) : found.start()]
    if found["number"].isdigit():
        is_glued = not found.string[found.end("number")].isspace()
        is_wrapped = above.rstrip(" ")[-1:] not in "\n" + SENTENCE_ENDS
        if is_glued + is_wrapped + (words[0] in _UNITS) > 1:  # one alone is no proof: 1 国外研究
            return False
    return found.start() > 200 or bool(above.strip())


def _cites(key: str, text: str, start: int) -> bool:
    """Whether citations follow the label that ends at `start`."""
    ahead = text[start : start + _LONGEST_NOTE]
    if key in ("注", "附注", "notes", "reference"):  # as often found under a table
        return start > 0.6 * len(text) and bool(_FIRST_CITATION(ahead))
    if key in ("参考文献", "references", "字库未存字注释") and start > len(text) / 2:
        return not ahead.lstrip()[:1].islower()
    return not ahead.strip() or bool(_CITATION.search(ahead))


def _read_first_citation(found: re.Match[str]) -> Block | None:
    """References with no heading: late in the text, entry 1 after a finished sentence, then entry 2."""
    text, start = found.string, found.start()
    before, ahead = text[max(start - 40, 0) : start].rstrip(), text[start : start + _LONGEST_NOTE]
    if start < len(text) / 2 or not before.endswith(tuple("。.！？）)*")):
        return None
    entries = _TWO_CITATIONS(ahead)
    return Block("references", "") if entries and _CITATION.search(entries[1]) else None


def _end_of_contents(text: str, position: int) -> int:
    """Where a table of contents ends: at its last page number, or where its first entry comes again."""
    end, first, unnumbered = position, "", 0
    while unnumbered <= 150 and position < len(text):
        stop = _end_of_line(text, position + 1)
        line = text[position:stop].strip()
        if _PAGE_NUMBER.search(line[-8:]):
            end, unnumbered = stop, 0
        elif first and "".join(line.split()) == first:
            return position
        elif "。" in line or len(line) > 100 or line.endswith("."):
            break
        elif line:
            unnumbered += 1
            first = first or "".join(line.split())
        position = stop
    return end

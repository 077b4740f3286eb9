"""A paper's text to its parts. docs/structure.md gives the rules."""

import re

from textfs_cli.core.document import Document
from textfs_cli.ingest.paper import front_matter
from textfs_cli.ingest.paper.abstracts import PARAGRAPH_END, join_steps, take_abstract
from textfs_cli.ingest.paper.bylines import is_byline, skip_bylines, skip_credits
from textfs_cli.ingest.paper.keyword_lists import split_keywords, take_list
from textfs_cli.ingest.paper.labels import Block, cut_blocks
from textfs_cli.ingest.paper.mastheads import find_year
from textfs_cli.ingest.paper.sections import divide, divide_unheaded
from textfs_cli.text.lines import is_chinese, runs_on, unwrap

__all__ = ["parse_paper", "split_keywords"]

# Fields that date a paper, the most telling first. A masthead ranks between the two kinds.
# A date of receipt or acceptance is not among them: many papers come out in the year after.
_ISSUE_DATES = (
    "原刊期号 出版日期 年份 文章编号 出处 发表时间 日期 文章日期 答辩日期 完成日期 提交日期 published"
)
_LATER_DATES = """
    引用本文 引用格式 citation 在线出版日期 在线公开时间 网络首发日期 网络首发时间 网络出版时间
"""
_ARTICLE_YEAR = re.compile(r"[(（] ?\d{4} ?[)）]")
_FIELDS = ("catalogue", "note", "title")
_SIGNS_OF_A_PAPER = {"abstract", "introduction", "conclusion"}
_LONGEST_COURTESY = 3000  # characters; after more, the text has gone on without a heading
_LONGEST_FRONT = 1500


def parse_paper(text: str, *, title: str = "", keep_spaces: bool = False) -> Document:
    """Divide normalised text, with its lines as printed, into its parts.

    `title` is for formats that know it. With `keep_spaces`, the text is already segmented.
    """
    if not title:
        text = text.removeprefix("# ")  # a title, and no section's heading
    blocks = cut_blocks(text)
    title = title and " ".join(title.split("\n")).strip()
    if len(blocks) == 1 and (top := front_matter.read_headline(blocks[0].text, title, keep_spaces)):
        introduction, body, conclusion = divide_unheaded(top.rest, False, keep_spaces)
        document = Document(title=top.title, introduction=introduction, body=body, conclusion=conclusion)
    else:
        document = _read_blocks(blocks, title, keep_spaces)
    if not (document.body or document.title or any(document.texts())):  # it is all that the file says
        document.body = unwrap(text, keep_spaces)
    return document


def _read_blocks(blocks: list[Block], title: str, keep_spaces: bool) -> Document:
    blocks, lists = _lift_keywords(blocks)
    paper = _Paper(join_steps(blocks), keep_spaces)
    document = paper.read(title)
    document.keywords = _own_keywords(lists, paper.chinese, is_translated=bool(document.second_abstract))
    return document


def _own_keywords(lists: list[tuple[str, str]], chinese: bool, *, is_translated: bool) -> tuple[str, ...]:
    """The first list in the paper's language, by its label or else by its words."""
    if not lists:
        return ()
    own = [words for label, words in lists if is_chinese(label) == chinese]
    own += [words for _, words in lists if is_chinese(words) == chinese]
    own += [words for _, words in lists if not is_translated]
    return split_keywords(own[0]) if own else ()


def _lift_keywords(blocks: list[Block]) -> tuple[list[Block], list[tuple[str, str]]]:
    """Take out the keyword lists with their labels, and leave the blocks as if none had been printed.

    So no other part depends on them, and a method that is scored against them learns nothing of them.
    """
    kept: list[Block] = []
    after: dict[int, list[str]] = {}
    lists = []
    for block, following in zip(blocks, [*blocks[1:], blocks[0]], strict=True):
        if block.kind != "keywords":
            kept.append(block)
            continue
        is_whole = block.label.lstrip().startswith("【") and following.kind == "text"
        words, rest = take_list(block.label, block.text, above=kept[-1].text, is_whole=is_whole)
        after.setdefault(len(kept) - 1, []).append(rest)
        if words:
            lists.append((block.name, words))
    for index, rests in after.items():
        kept[index].text += "".join(rests)
    return kept, lists


class _Paper:
    """Sends each block to its part, in reading order."""

    def __init__(self, blocks: list[Block], keep_spaces: bool) -> None:
        self.blocks = blocks
        self.keep_spaces = keep_spaces
        self.chinese = _is_in_chinese(blocks)
        self.is_paper = any(block.kind in _SIGNS_OF_A_PAPER for block in blocks)
        self.title = ""
        self.fields: dict[str, str] = {}
        self.abstracts: dict[bool, str] = {}  # by whether it is in Chinese
        self.front: str | None = None  # what stands before an abstract that precedes all sections
        self.sections = [Block("start", "")]
        self.pieces: list[list[str]] = [[]]  # of each section's text

    def read(self, title: str) -> Document:
        self._route()
        for section, pieces in zip(self.sections, self.pieces, strict=True):
            section.text = "".join(pieces)
        lead = self.sections[0]
        starts_as_paper = self.front is not None or "原文出处" in self.fields
        starts_as_paper |= any(section.kind == "introduction" for section in self.sections[:2])
        top = front_matter.read_top(
            lead.text if self.front is None else self.front,
            title or self.title,
            is_paper=starts_as_paper,
            chinese=self.chinese,
            keep_spaces=self.keep_spaces,
        )
        lead.text = top.rest if self.front is None else self._around_abstract(top.rest, lead.text)
        introduction, body, conclusion = divide(self.sections, top.is_paper, self.keep_spaces)
        return Document(
            year=self._date(_ISSUE_DATES) or top.year or self._date(_LATER_DATES),
            title=top.title,
            abstract=self.abstracts.get(self.chinese, ""),
            second_abstract=self.abstracts.get(not self.chinese, ""),
            introduction=introduction,
            conclusion=conclusion,
            body=body,
        )

    def _around_abstract(self, above: str, below: str) -> str:
        """The running text among what stands above and below the abstract."""
        above = front_matter.keep_prose(above, self.chinese)
        if self.chinese and above:
            above = front_matter.drop_translated_title(above)
        return f"{above}\n\n{skip_bylines(below, self.chinese)}"

    def _route(self) -> None:
        blocks = self.blocks
        # A record that labels its text has nothing but fields before it.
        kinds = [block.kind for block in blocks[:30]]
        text_starts = len(kinds) - 1 - kinds[::-1].index("text") if "text" in kinds else 0
        unread = total = sum(len(block.text) for block in blocks)
        in_references = False
        for index, block in enumerate(blocks):
            kind, text = block.kind, block.text
            is_late, unread = 2 * unread < total, unread - len(text)
            if kind in _FIELDS:
                text = self._read_field(block, is_whole=index < text_starts and block.is_bracketed)
            elif kind == "abstract":
                text = self._read_abstract(index)
            elif kind == "references":
                in_references = in_references or self.is_paper or is_late
                text = block.label + text
            elif kind == "courtesy":
                text = "" if self.is_paper and len(text) < _LONGEST_COURTESY else block.label + text
            elif kind == "contents" or (kind == "text" and len(self.sections) == 1):
                text = "\n\n" + text
            elif (
                kind == "heading" and len(self.sections) == 1 and _heads_abstract(blocks[index : index + 12])
            ):
                text = block.label + text
            elif kind != "start":
                in_references = in_references and not _ends_references(block)
                if not in_references:
                    self.sections.append(block)
                    self.pieces.append([])
            if text and not in_references:
                self.pieces[-1].append(text)

    def _read_field(self, block: Block, *, is_whole: bool) -> str:
        """Note the field that a block starts with, and give back the rest."""
        value, rest = (block.text, "") if is_whole else _take_field(block)
        self.fields.setdefault(block.name, value)
        if block.kind == "note":
            return rest and skip_credits(rest)
        if block.kind == "title":
            if self.title or self.abstracts or not self._is_near_top():
                return block.label + block.text
            self.title = front_matter.read_labelled_title(value, self.keep_spaces)
        return rest

    def _read_abstract(self, index: int) -> str:
        """Take the abstract that a block starts with, and give back the rest."""
        if len(self.abstracts) == 2:
            return "\n" + self.blocks[index].text.replace(PARAGRAPH_END, "\n\n")
        block, *following = self.blocks[index : index + 2]
        abstract, rest = take_abstract(block, following[0] if following else None)
        chinese = is_chinese(abstract)
        if not abstract or chinese in self.abstracts:
            return "\n\n" + block.text.replace(PARAGRAPH_END, "\n\n")
        if block.name != "summary":  # letters and reports have one too, and no front matter
            self._set_aside_front_matter(chinese)
        self.abstracts[chinese] = unwrap(abstract, self.keep_spaces)
        return rest

    def _set_aside_front_matter(self, chinese: bool) -> None:
        """Take the title and authors that stand above an abstract out of the running text."""
        pieces = self.pieces[-1]
        if len(self.sections) == 1 and not self.abstracts:
            self.front, pieces[:] = "".join(pieces), []
        elif self.front is not None and self._is_near_top():
            pieces[:] = [front_matter.keep_prose("".join(pieces), self.chinese)]
        elif self.chinese and not chinese:
            pieces[:] = [front_matter.drop_translated_title("".join(pieces))]

    def _is_near_top(self) -> bool:
        pieces = self.pieces[0]
        return len(self.sections) == 1 and len(pieces) < 30 and sum(map(len, pieces)) < _LONGEST_FRONT

    def _date(self, names: str) -> str:
        for name in filter(self.fields.__contains__, names.split()):
            value = self.fields[name]
            if name == "文章编号":  # it starts with an ISSN, which may look like a year
                value = "".join(_ARTICLE_YEAR.findall(value))
            if year := find_year(value):
                return year
        return ""


def _is_in_chinese(blocks: list[Block]) -> bool:
    """Whether it opens with a Chinese abstract, or else has much Chinese before its references."""
    first = next((block for block in blocks if block.kind not in ("start", *_FIELDS)), blocks[0])
    if first.kind == "abstract" and is_chinese(first.text[:60]):
        return True
    return is_chinese("".join(block.text for block in blocks if block.kind != "references"))


def _heads_abstract(blocks: list[Block]) -> bool:
    """Whether an abstract comes before any prose. Then a heading is a title or a numbered affiliation."""
    for block in blocks:
        if block.kind == "abstract":
            return block.name != "summary"
        if block.kind not in _FIELDS and (block.kind != "heading" or front_matter.has_prose(block.text)):
            break
    return False


def _ends_references(block: Block) -> bool:
    """Whether a heading is more than a numbered entry. A thesis may list references after each chapter."""
    return block.kind != "heading" or block.number[:1] in ("第", "C", "")


def _has_value_below(block: Block) -> bool:
    """Whether a catalogue field has its label on a line of its own, as on web pages and in ACM's papers."""
    if not block.stands_alone:
        return False
    below = block.text[1:].partition("\n")[0].strip()
    is_short = 0 < len(below) < 30 and "。" not in below and block.label.rstrip()[-1] in ":："
    return is_short or block.name in ("ccsconcepts", "acmreferenceformat")


def _may_go_on(note: Block, line: str, following: str) -> bool:
    """A wrapped line is no shorter than the next, and only a note about people or grants has clauses."""
    if len(following) > 1.5 * len(note.label + line):
        return False
    is_clause = "，" in following and "。" in following and not is_byline(following.strip("。 \u3000"))
    return not (is_clause and note.name.endswith(("单位", "地址", "日期", "时间", "doi", "mail")))


def _take_field(block: Block) -> tuple[str, str]:
    """A field's value, which may be wrapped over a few lines, and the text after it."""
    if block.kind == "catalogue" and not _has_value_below(block):
        value = block.text.partition("\n")[0]
        return value, block.text[len(value) :]
    text = block.text.lstrip()
    lines = text.split("\n", 8)[:8]
    end = 1
    if block.kind == "note" and len(lines) > 1 and len(lines[0]) > 15:
        finished = (index for index, line in enumerate(lines) if line.rstrip().endswith(tuple("。.)）")))
        if (last := next(finished, 0)) and _may_go_on(block, lines[0], lines[1]):
            end += min(last, runs_on([block.label.strip() + lines[0], *lines[1:]]).index(False))
    value = "\n".join(lines[:end])
    return value, text[len(value) :]

"""A paper's text to its parts. docs/structure.md gives the rules."""

import re

from textfs_cli.core.document import Document
from textfs_cli.ingest import front_matter
from textfs_cli.ingest.front_matter import find_year, is_chinese
from textfs_cli.ingest.keyword_lists import split_keywords, take_list
from textfs_cli.ingest.labels import Block, Kind, cut_blocks
from textfs_cli.ingest.sections import divide
from textfs_cli.text.lines import SENTENCE_ENDS, runs_on, unwrap

__all__ = ["parse_paper", "split_keywords"]

# Fields that date a paper, the most telling first.
_DATES = ("原刊期号", "出版日期", "文章编号", "日期", "文章日期", "答辩日期", "完成日期", "提交日期")
_LESSER_DATES = ("录用日期", "accepted", "收稿日期", "收稿", "received", "manuscriptreceived")
_ARTICLE_YEAR = re.compile(r"[(（] ?\d{4} ?[)）]")
_STRUCTURED = re.compile(
    r"\s*[【\[]?(?:目的|方法|结果|结论|(?:Objective|Purpose|Aim|Method|Result|Conclusion)s?)\s?[:：】\]\s]"
)
_FRONT_KINDS = (Kind.ABSTRACT, Kind.CATALOGUE, Kind.TEXT, Kind.CONTENTS, Kind.INTRODUCTION)
_FIELD_KINDS = (Kind.CATALOGUE, Kind.NOTE, Kind.TITLE)
_LONGEST_ABSTRACT = 6000  # characters; a thesis has pages of it
_LONGEST_COURTESY = 3000


def parse_paper(text: str, *, title: str = "", keep_spaces: bool = False) -> Document:
    """Divide normalised text, with its lines as printed, into its parts.

    `title` is for formats that know it. With `keep_spaces`, the text is already segmented.
    """
    blocks, lists = _lift_keywords(cut_blocks(text))
    chinese = is_chinese("".join(b.text[::8] for b in blocks if b.kind is not Kind.REFERENCES) or text)
    paper = _Paper(blocks, keep_spaces)
    document = paper.read(unwrap(title, keep_spaces).replace("\n", " "), chinese)
    own = (words for label, words in lists if chinese in (is_chinese(label), is_chinese(words)))
    document.keywords = split_keywords(next(own, ""))
    if not any(document.texts()):  # whatever it looked like, it is all that the file says
        document.body = unwrap(text, keep_spaces)
    return document


def _lift_keywords(blocks: list[Block]) -> tuple[list[Block], list[tuple[str, str]]]:
    """Take out the keyword lists with their labels, leaving blocks as if they had never been printed.

    So no other part depends on them, and a method that is scored against them can learn nothing of them.
    """
    kept: list[Block] = []
    texts: list[list[str]] = []
    lists = []
    for block in blocks:
        if block.kind is Kind.KEYWORDS:
            words, rest = take_list(block.label, block.text, above=texts[-1][-1])
            texts[-1].append(rest)
            if words:
                lists.append((block.name, words))
        else:
            kept.append(block)
            texts.append([block.text])
    if len(kept) < len(blocks):
        for block, pieces in zip(kept, texts, strict=True):
            block.text = "".join(pieces)
    return kept, lists


class _Paper:
    """Sends each block to its part, in reading order."""

    def __init__(self, blocks: list[Block], keep_spaces: bool) -> None:
        self.blocks = blocks
        self.keep_spaces = keep_spaces
        self.fields: dict[str, str] = {}
        self.abstracts: list[str] = []
        self.title = ""
        self.sections = [Block(Kind.START, "")]
        self.pieces: list[list[str]] = [[]]  # of each section's text

    def read(self, title: str, chinese: bool) -> Document:
        self._route(chinese)
        for section, pieces in zip(self.sections, self.pieces, strict=True):
            section.text = "".join(pieces)
        title, year = self._read_top(title or self.title)
        introduction, body, conclusion = divide(self.sections, self.keep_spaces)
        return Document(
            year=self._date(_DATES) or year or self._date(_LESSER_DATES),
            title=title,
            abstract=next((text for text in self.abstracts if is_chinese(text) == chinese), ""),
            second_abstract=next((text for text in self.abstracts if is_chinese(text) != chinese), ""),
            introduction=introduction,
            conclusion=conclusion,
            body=body,
        )

    def _route(self, chinese: bool) -> None:
        blocks = self.blocks
        # A record that labels its text has only fields before it.
        text_starts = next((index for index, b in enumerate(blocks[:30]) if b.kind is Kind.TEXT), 0)
        in_references = False
        for index, block in enumerate(blocks):
            kind, text = block.kind, block.text
            if kind in _FIELD_KINDS:
                value, text = (text, "") if index < text_starts else _take_field(block)
                self.fields.setdefault(block.name, value)
                if kind is Kind.TITLE:
                    text = self._read_title(block, value) + text
            elif kind is Kind.ABSTRACT:
                text = self._read_abstract(index, chinese)
            elif kind is Kind.REFERENCES:
                in_references = True
            elif kind is Kind.COURTESY:
                text = text if len(text) > _LONGEST_COURTESY else ""
            elif kind not in (Kind.START, Kind.TEXT, Kind.CONTENTS):
                in_references = in_references and not _ends_references(block)
                if not in_references:
                    self.sections.append(block)
                    self.pieces.append([])
            if text and not in_references:
                self.pieces[-1].append(text)

    def _read_title(self, block: Block, value: str) -> str:
        """Take a labelled title near the top. Any other is running text, and is given back."""
        if self.title or len(self.sections) > 1 or sum(map(len, self.pieces[0][:30])) > 500:
            return block.label + value
        self.title = front_matter.join_title(value.split("\n"), self.keep_spaces)
        return ""

    def _read_abstract(self, index: int, chinese: bool) -> str:
        """Take the abstract that a block starts with, and give back the rest."""
        block = self.blocks[index]
        following = self.blocks[index + 1].kind if index + 1 < len(self.blocks) else None
        abstract, rest = _take_abstract(block, is_closed=following in _FRONT_KINDS)
        abstract = unwrap(abstract, self.keep_spaces)
        language = is_chinese(abstract)
        if len(self.abstracts) > 1 or any(is_chinese(other) == language for other in self.abstracts):
            return "\n\n" + block.text
        pieces = self.pieces[-1]
        if len(self.sections) == 1 and not self.abstracts:
            self.front, self.pieces[0] = "".join(pieces), []
        elif pieces and len(self.sections) == 1 and sum(map(len, pieces)) < 1500:
            pieces[:] = [front_matter.keep_prose("".join(pieces))]
        elif pieces and chinese and not language:
            pieces[:] = [front_matter.drop_translated_title("".join(pieces))]
        if abstract:
            self.abstracts.append(abstract)
        return rest

    front: str | None = None  # what stands before an abstract that comes ahead of all sections

    def _read_top(self, title: str) -> tuple[str, str]:
        """The title and the masthead's year. What is left of the top becomes the first section."""
        lead = self.sections[0]
        is_paper = bool(self.abstracts) or any(b.kind is Kind.INTRODUCTION for b in self.sections[:2])
        is_paper = is_paper or "文献号" in self.fields
        top = lead.text if self.front is None else self.front
        title, year, rest = front_matter.read_top(top, title, is_paper=is_paper, keep_spaces=self.keep_spaces)
        if self.front is not None:
            rest = (
                front_matter.keep_prose(rest) + "\n\n" + front_matter.skip_bylines(lead.text, is_paper=True)
            )
        elif not (title or rest.strip()) and len(self.sections) > 1 and self.sections[1].kind is Kind.HEADING:
            pass
        lead.text = rest
        return title, year

    def _date(self, names: tuple[str, ...]) -> str:
        for name in names:
            if value := self.fields.get(name):
                if name == "文章编号":  # it starts with an ISSN, which may look like a year
                    value = "".join(_ARTICLE_YEAR.findall(value))
                if year := find_year(value):
                    return year
        return ""


def _ends_references(block: Block) -> bool:
    """Whether a heading is more than a numbered entry. Theses may list references after each chapter."""
    return block.kind is not Kind.HEADING or block.number[:1] in ("第", "C") or "、" in block.number[1:]


def _take_field(block: Block) -> tuple[str, str]:
    """A field's value, which may be wrapped over a few lines, and the text after it."""
    text = block.text.lstrip() if block.stands_alone and block.kind is not Kind.CATALOGUE else block.text
    lines = text.split("\n", 8)
    end = 1
    if len(lines) > 1 and len(lines[0]) > 15 and block.kind is not Kind.CATALOGUE:
        wrapped = runs_on([block.label.strip() + lines[0], *lines[1:8]])
        finished = (index for index, line in enumerate(lines) if line.rstrip().endswith(tuple("。.)）")))
        end = min(wrapped.index(False), next(finished, 0)) + 1
    value = "\n".join(lines[:end])
    return value, text[len(value) :]


def _take_abstract(block: Block, *, is_closed: bool) -> tuple[str, str]:
    """An abstract and the text after it. It has several paragraphs only if something marks its end."""
    text = block.text.lstrip()
    lines = text[:_LONGEST_ABSTRACT].split("\n")
    if len(lines) == 1:
        end = text.find("\n")
        return (text, "") if end < 0 else (text[:end], text[end:])
    wrapped = runs_on(lines[:40] if not is_closed else lines)
    end = wrapped.index(False) + 1
    chinese = is_chinese("".join(lines[:end]))
    takes_all = (is_closed or block.stands_alone and False) and len(text) <= _LONGEST_ABSTRACT
    for index in range(end, len(wrapped)):
        line = lines[index].strip()
        if not line:
            continue
        if len(line) > 20 and is_chinese(line) != chinese and not wrapped[index - 1]:
            break
        if not (takes_all or (index == end and wrapped[index - 1]) or _STRUCTURED.match(line)):
            break
        if not takes_all or line[-1] in SENTENCE_ENDS:
            end = index + 1
    abstract = "\n".join(lines[:end])
    return abstract, text[len(abstract) :]

"""Which column of a table holds which field of a document."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from textfs_cli.core.errors import InputError, OptionError
from textfs_cli.ingest.tables.headers import describe_columns

# A field's own name wins, then its usual names, then those after the bar, in their order.
# `source` is listed late because Scopus has the database's name there.
_NAMES = {
    "id": "doc docid documentid paperid 编号 文档编号 文献编号 论文编号 "
    "| file filename path 文件名 文件 文档 路径 utuniquewosid ut eid pmid 序号",
    "label": "class category 类别 分类 标签 类别标签 分类标签 类别名称 類別 分類 標籤 "
    "| labels classname 类名 类目 分类名 topic discipline 学科",
    "year": "publicationyear pubyear 年 年份 年度 发表年份 发表年度 出版年 出版年份 学位年度 "
    "| py pubtime 发表时间 发表日期 出版日期 出版时间 publicationdate date 日期 时间",
    "title": "articletitle documenttitle papertitle 题名 标题 题目 篇名 论文题目 论文标题 论文名称 文章标题 "
    "文献标题 中文题名 中文标题 題名 標題 題目 | titles itemtitle headline ti 英文题名 英文标题 displayname",
    "abstract": "摘要 中文摘要 内容摘要 论文摘要 内容提要 文摘 "
    "| abstracts abstractnote summary abst ab 英文摘要",
    "keywords": "authorkeywords keyword 关键词 关键字 中文关键词 作者关键词 關鍵詞 關鍵字 "
    "| de 主题词 manualtags 英文关键词",
    "text": "fulltext content body 正文 全文 内容 文本 正文内容 文章内容 文本内容 內容 | contents texts",
    "authors": "author 作者 作者姓名 著者 | authorfullnames authornames authorshipsauthordisplayname "
    "authorshipsrawauthorname creator af au 第一作者",
    "source": "sourcetitle journal journaltitle journalname 文献来源 期刊 期刊名称 刊名 来源期刊 "
    "| publicationtitle primarylocationsourcedisplayname hostvenuedisplayname so journalbook venue booktitle "
    "学位授予单位 授予单位 university school source 来源 出处",
    "doi": "itemdoi | di doilink doiurl",
}
TEXT_FIELDS = ("title", "abstract", "text")
# These change no result, so of two columns with an equal claim the first will do.
_CITATION_FIELDS = ("authors", "source", "doi")

# Web of Science's tags mean something only together, and its ID column holds Keywords Plus.
_WEB_OF_SCIENCE_TAGS = {"ti", "ab", "de", "py", "ut", "af", "au", "so", "di"}
_LONGEST_NAME = 60


def _ranked_names() -> dict[str, tuple[str, int]]:
    ranked = {}
    for field, names in _NAMES.items():
        usual, others = names.split("|")
        ranked[field] = field, 0
        ranked |= dict.fromkeys(usual.split(), (field, 1))
        ranked |= {name: (field, rank) for rank, name in enumerate(others.split(), 2)}
    return ranked


_RANKED_NAMES = _ranked_names()


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """
    >>> header_key("Author  Keywords:"), header_key("摘　要"), header_key("Title-题名")
    ('authorkeywords', '摘要', 'title题名')
    """
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _meaning(key: str) -> tuple[str, int] | None:
    """A name's field and rank. In CNKI's `Title-题名` and the like, the Chinese half decides."""
    if bilingual := re.fullmatch(r"[a-z]+([一-鿿]+)|([一-鿿]+)[a-z]+", key):
        return _RANKED_NAMES.get(bilingual[1] or bilingual[2])
    return _RANKED_NAMES.get(key)


def candidate_columns(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, list[int]]:
    """For each field that `header` has, the columns with the best claim to it. `chosen` overrides names."""
    keys = [header_key(name) if len(name) <= _LONGEST_NAME else "" for name in header]
    ignored = {"id"} if {"ti", "ab"} <= set(keys) else _WEB_OF_SCIENCE_TAGS
    if "publicationyear" not in keys and "doi" not in keys:  # outside OpenAlex, it is a person's
        ignored = ignored | {"displayname"}
    claims: dict[str, dict[int, list[int]]] = {}
    for index, (name, key) in enumerate(zip(header, keys, strict=True)):
        named = [
            (field, int(name != wanted))
            for field, wanted in chosen.items()
            if name == wanted or (key and key == header_key(wanted))
        ]
        if not named and key not in ignored and (meaning := _meaning(key)) and meaning[0] not in chosen:
            named = [meaning]
        for field, rank in named:
            claims.setdefault(field, {}).setdefault(rank, []).append(index)
    return {field: by_rank[min(by_rank)] for field, by_rank in claims.items()}


def find_columns(
    header: Sequence[str], chosen: Mapping[str, str], fields: Collection[str] = tuple(_NAMES)
) -> dict[str, int]:
    """The column of each of `fields` that the table has.

    >>> find_columns(["作者", "Title-题名", "PubTime-发表时间", "Year-年", "组"], {"label": "组"})
    {'authors': 0, 'title': 1, 'year': 3, 'label': 4}
    """
    columns = {}
    for field, candidates in candidate_columns(header, chosen).items():
        if field not in fields:
            continue
        if len(candidates) > 1 and field not in _CITATION_FIELDS:
            rivals = " and ".join(header[index] for index in candidates)
            raise InputError(
                f"both {rivals} could be the {field}; rename one, or choose with --column {field}=HEADER "
                f"({describe_columns(header)})"
            )
        columns[field] = candidates[0]
    return columns


def check_chosen(chosen: Mapping[str, str], header: Sequence[str]) -> None:
    """Refuse a `--column` that names no field, or no column of `header`."""
    found = candidate_columns(header, chosen)
    for field, name in chosen.items():
        if field not in _NAMES:
            raise OptionError(f"unknown field {field!r} in --column; choose from {', '.join(_NAMES)}")
        if field not in found:
            raise InputError(f"no column for --column {field}={name}; {describe_columns(header)}")

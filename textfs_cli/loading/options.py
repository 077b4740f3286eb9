"""The options of every command that reads a corpus."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from textfs_cli.core.document import FIELDS
from textfs_cli.core.errors import OptionError, look_up
from textfs_cli.core.parallel import Workers
from textfs_cli.core.tokeniser import SEGMENTER_NAMES, Tokeniser
from textfs_cli.ingest.options import ReadOptions


class Option(NamedTuple):
    """How a field of `CorpusOptions` is given on the command line, in a config and in Python.

    `takes` is "text", "file", "files", "columns", "count", "flag", or the words to choose from.
    """

    takes: str | tuple[str, ...]
    help: str
    metavar: str | None = None
    # The command line's spelling, where it is not the field's name.
    flags: tuple[str, ...] = ()


def _option(default: Any, *about: Any) -> Any:
    return field(default_factory=lambda: default, metadata={"option": Option(*about)})


class WordLists(NamedTuple):
    """Entries that a program gives itself, which join those in the files of the same options."""

    user_dict: Sequence[str] = ()
    stop_words: Sequence[str] = ()
    synonyms: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class CorpusOptions:
    encoding: str | None = _option(None, "text", "Encoding of the input files.  [default: detected]", "NAME")
    segmenter: str | None = _option(None, SEGMENTER_NAMES, "How to cut text.  [default: rjieba]")
    user_dict: Sequence[Path] = _option((), "files", "Terms to keep whole, one a line.", "FILE")
    stop_words: Sequence[Path] = _option(
        (), "files", "Words to ignore besides the built-in ones, one a line.", "FILE"
    )
    synonyms: Sequence[Path] = _option(
        (), "files", "Terms to merge, a group a line, with the preferred one first.", "FILE"
    )
    metadata: Path | None = _option(  # noqa: RUF009
        None, "file", "A table of labels, corrections and records to exclude.", "FILE"
    )
    columns: Mapping[str, str] = _option(
        {}, "columns", f"Name a table's column for {', '.join(FIELDS)}.", "FIELD=HEADER", ("--column",)
    )
    kind: str | None = _option(
        None, ("corpus", "baskets", "table", "tokens"), "What the file is.", None, ("--as",)
    )
    several_labels: str | None = _option(
        None, ("first", "skip"), "What to do with a record that has several labels."
    )
    ocr: str | None = _option(
        None,
        ("auto", "full", "never"),
        "Read scans: their front and end, all pages, or none.  [default: auto]",
    )
    no_cache: bool = _option(False, "flag", "Neither use nor keep earlier readings of PDF and Word files.")
    jobs: int | None = _option(None, "count", "Cores to use.  [default: all]", "N", ("-j", "--jobs"))
    scheduler: str | None = _option(None, "text", "Run on the workers of this Dask scheduler.", "ADDRESS")
    words: WordLists | None = None

    @classmethod
    def checked(cls, given: Mapping[str, Any], locate: Callable[[Any], Path] = Path) -> Self:
        """From a config's or a program's values, by field. `locate` finds a file that they name."""
        values = {name: value for name, value in given.items() if value not in (None, [])}
        return cls(**{name: _checked(name, value, locate) for name, value in values.items()})

    def reading(self, tokeniser: Tokeniser) -> ReadOptions:
        keep_spaces = tokeniser.segmenter == "whitespace"
        return ReadOptions(self.encoding, keep_spaces, self.columns, self.ocr or "auto", not self.no_cache)

    @property
    def workers(self) -> Workers:
        return Workers(self.jobs, self.scheduler)

    @property
    def files(self) -> list[Path]:
        return [*self.user_dict, *self.stop_words, *self.synonyms, *filter(None, [self.metadata])]

    def tokeniser(self, inherited: Tokeniser | None = None) -> Tokeniser:
        """The settings given, with `inherited` ones wherever an option was left out."""
        from textfs_cli.ingest.tables.word_lists import read_synonyms, read_user_dict, read_word_list

        given: dict[str, Any] = {"segmenter": self.segmenter} if self.segmenter else {}
        words = self.words or WordLists()
        if self.user_dict or words.user_dict:
            lists = (read_user_dict(path, self.encoding) for path in self.user_dict)
            given["user_dict"] = _word_set([*lists, words.user_dict])
        if self.stop_words or words.stop_words:
            lists = (read_word_list(path, self.encoding) for path in self.stop_words)
            given["stop_words"] = _word_set([*lists, words.stop_words])
        if self.synonyms or words.synonyms:
            groups = (group for path in self.synonyms for group in read_synonyms(path, self.encoding))
            given["synonyms"] = _merged(map(_normalised, [*groups, *words.synonyms]))
        return replace(inherited or Tokeniser(), **given)


OPTIONS: dict[str, Option] = {
    each.name: each.metadata["option"] for each in fields(CorpusOptions) if each.metadata
}
_WANTED = {
    "text": (str, "text in quotes"),
    "count": (int, "a whole number"),
    "flag": (bool, "true or false"),
    "columns": (Mapping, "a table"),
}


def _checked(name: str, value: Any, locate: Callable[[Any], Path]) -> Any:
    takes = look_up(OPTIONS, name, "option").takes
    if isinstance(takes, tuple):
        return look_up({word: word for word in takes}, str(value), name)
    if takes == "file":
        return locate(value)
    if takes == "files":
        return list(map(locate, value if isinstance(value, list | tuple) else [value]))
    kind, described = _WANTED[takes]
    if not isinstance(value, kind):
        raise OptionError(f"{name} must be {described}, not {value!r}")
    for column, header in value.items() if isinstance(value, Mapping) else ():
        look_up(dict.fromkeys(FIELDS), column, "column")
        if not isinstance(header, str):
            raise OptionError(f"columns.{column} must be text in quotes, not {header!r}")
    return value


def _normalised(words: Iterable[str]) -> list[str]:
    from textfs_cli.text.normalise import normalise

    return [word for word in (" ".join(normalise(word).split()) for word in words) if word]


def _word_set(lists: Iterable[Sequence[str]]) -> tuple[str, ...]:
    return tuple(sorted({word for words in lists for word in _normalised(words)}))


def _merged(groups: Iterable[list[str]]) -> tuple[tuple[str, ...], ...]:
    """Join the groups that share a term; the earliest line names the group.

    >>> _merged([["支持向量机", "SVM"], ["svm", "支撑向量机"]])
    (('支持向量机', 'SVM', 'svm', '支撑向量机'),)
    """
    from textfs_cli.text.keys import term_keys

    merged: dict[int, list[str]] = {}
    owner: dict[str, int] = {}
    for number, group in enumerate(groups):
        related = sorted({owner[key] for key in term_keys(group) if key in owner})
        words = list(dict.fromkeys([word for other in related for word in merged.pop(other)] + group))
        first = min(related, default=number)
        merged[first] = words
        owner.update(dict.fromkeys(term_keys(words), first))
    return tuple(sorted(tuple(words) for words in merged.values() if words))

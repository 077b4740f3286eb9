"""The options of every command that reads a corpus."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from textfs_cli.core.parallel import Workers
from textfs_cli.core.tokeniser import Tokeniser


@dataclass(frozen=True)
class CorpusOptions:
    """Each field is named after its option; `kind` is `--as` and `columns` is `--column`."""

    encoding: str | None = None
    segmenter: str | None = None
    user_dict: Sequence[Path] = ()
    stop_words: Sequence[Path] = ()
    synonyms: Sequence[Path] = ()
    metadata: Path | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    kind: str | None = None
    jobs: int | None = None
    scheduler: str | None = None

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
        if self.user_dict:
            given["user_dict"] = _word_set(read_user_dict(path, self.encoding) for path in self.user_dict)
        if self.stop_words:
            given["stop_words"] = _word_set(read_word_list(path, self.encoding) for path in self.stop_words)
        if self.synonyms:
            groups = (group for path in self.synonyms for group in read_synonyms(path, self.encoding))
            given["synonyms"] = _merged(map(_normalised, groups))
        return replace(inherited or Tokeniser(), **given)


def _normalised(words: Iterable[str]) -> list[str]:
    from textfs_cli.text.normalise import normalise

    return [word for word in (" ".join(normalise(word).split()) for word in words) if word]


def _word_set(lists: Iterable[list[str]]) -> tuple[str, ...]:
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

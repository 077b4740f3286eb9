"""The settings that decide what the terms of a text are."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

SEGMENTER_NAMES = ("rjieba", "jieba", "whitespace")


@dataclass(frozen=True)
class Tokeniser:
    """Each field is named after its option. Word lists are held whole, so no later run needs their files."""

    segmenter: str = "rjieba"
    user_dict: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        synonyms = tuple(map(tuple, stored["synonyms"]))
        return cls(stored["segmenter"], tuple(stored["user_dict"]), tuple(stored["stop_words"]), synonyms)

    def differences(self, other: "Tokeniser") -> list[str]:
        """The options on which two tokenisers disagree.

        >>> Tokeniser().differences(Tokeniser("jieba", stop_words=("研究",)))
        ['--segmenter', '--stop-words']
        """
        names = [field.name for field in fields(self)]
        return [
            f"--{name.replace('_', '-')}" for name in names if getattr(self, name) != getattr(other, name)
        ]

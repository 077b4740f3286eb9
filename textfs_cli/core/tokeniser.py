"""The settings that decide what the terms of a text are."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

SEGMENTER_NAMES = ("rjieba", "jieba", "whitespace")
# Raised whenever a text would give other terms or keys. Files from 0.1.0 state no number, and have the first.
FIRST_RULES, RULES = 1, 2


@dataclass(frozen=True)
class Tokeniser:
    """Each field but `rules` is named after its option.

    Word lists are held whole, so no later run needs their files. `rules` says how tokens become terms. That
    happens on loading, so any stored corpus can be read by the rules that a model was trained with.
    """

    segmenter: str = "rjieba"
    user_dict: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()
    rules: int = RULES

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        synonyms = tuple(map(tuple, stored["synonyms"]))
        lists = tuple(stored["user_dict"]), tuple(stored["stop_words"]), synonyms
        return cls(stored["segmenter"], *lists, stored.get("rules", FIRST_RULES))

    def differences(self, other: "Tokeniser") -> list[str]:
        """The options on which two tokenisers disagree.

        >>> Tokeniser().differences(Tokeniser("jieba", stop_words=("研究",)))
        ['--segmenter', '--stop-words']
        """
        names = [field.name for field in fields(self) if field.name != "rules"]
        return [
            f"--{name.replace('_', '-')}" for name in names if getattr(self, name) != getattr(other, name)
        ]

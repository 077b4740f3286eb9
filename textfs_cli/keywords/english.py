"""The kind of an English word, from its ending and a few short lists."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from textfs_cli.text.capitals import ELEMENTS
from textfs_cli.text.stop_words import built_in_stop_words

_MODIFIER = re.compile(
    r"..(?:ed|al|ic|ive|ous|ful|less|[ai]ble|ular|linear|wise)$|-(?:aware|driven|free|like|specific)$"
)
_NOT_A_WORD = re.compile(r"^[a-z]{1,2}\d?$|[a-z]\.[a-z]|_|^\d+(?:st|nd|rd|th|s)$|^[ivx]+$")
# Any other listed word as short as these is an acronym when it is in capitals, as LED and GO are.
_OFTEN_IN_CAPITALS = frozenset({"USE", "NEW", "TWO", "SIX", "TEN", "FIG", "VOL", "SEE", "WAY", "DAY", "END"})


def kind_of(word: str, is_term: bool = False) -> str:
    """One of function, verb, modifier, general, acronym and noun. IT and As are terms in some places.

    >>> [kind_of(word) for word in ("The", "proposes", "rapidly", "neural", "methods", "SVM", "portfolio")]
    ['function', 'verb', 'verb', 'modifier', 'general', 'acronym', 'noun']
    """
    lower = word.lower()
    if lower in built_in_stop_words():
        return "acronym" if is_term and word != lower else "function"
    if word in ELEMENTS or (len(word) in (2, 3) and word.isupper() and word not in _OFTEN_IN_CAPITALS):
        return "acronym"
    if lower in _listed():
        return _listed()[lower]
    if word[1:] != lower[1:] and len(word) <= 6:
        return "acronym"
    if _NOT_A_WORD.search(lower):
        return "function"
    if lower.endswith("ly"):
        return "verb"
    return "modifier" if _MODIFIER.search(lower) else "noun"


@cache
def _listed() -> dict[str, str]:
    lists = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))
    return {
        **{form: "verb" for verb in lists["verbs"].split() for form in _verb_forms(verb)},
        **{form: "general" for noun in lists["general"].split() for form in (noun, _with_s(noun))},
        **{form: "verb" for word in lists["fillers"].split() for form in (word, _with_s(word))},
        **dict.fromkeys(lists["nouns"].split(), "noun"),
    }


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _verb_forms(verb: str) -> list[str]:
    """More than are right, which does no harm."""
    stems = (verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i")
    return [verb, _with_s(verb), *(stem + ending for stem in stems for ending in ("ed", "ing"))]

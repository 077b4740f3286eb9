"""English plurals to singulars. Other endings stay, for mining is not mine, nor transition transit."""

import re
import tomllib
from functools import cache
from importlib.resources import files

# The first ending that fits says what the singular ends in.
_ENDINGS = [
    (re.compile(ending), replacement)
    for ending, replacement in (
        (r"(ss|is|us|ics|\ds)$", r"\1"),  # class, axis, virus, economics, 1990s
        (r"ies$", "y"),
        (r"(ly|the|[gmrt]n?o|[^p]ho|eno|mbo)ses$", r"\1sis"),  # analyses, theses, diagnoses; not doses
        (r"(ss|x|zz|ch|sh|o|[^aeo]us)es$", r"\1"),  # classes, boxes, viruses; not causes
    )
]
_SPECIAL_ENDING = re.compile(r"(?:[siuc\d]|[isxzho]e)s$").search
_VOWEL = re.compile("[aeiouy]").search


def singular(word: str) -> str:
    """`word` is in lower case. One that is no plural may lose an s too, which does no harm in a key.

    >>> [singular(word) for word in "networks studies viruses analyses women rats sars economics".split()]
    ['network', 'study', 'virus', 'analysis', 'woman', 'rat', 'sars', 'economics']
    """
    if listed := _listed().get(word):
        return listed
    if word[-1] != "s" or len(word) <= 4 or not _VOWEL(word):
        return word
    if _SPECIAL_ENDING(word):
        for ending, replacement in _ENDINGS:
            if ending.search(word):
                return ending.sub(replacement, word)
    return word[:-1]


@cache
def _listed() -> dict[str, str]:
    lists = tomllib.loads(files(__package__).joinpath("plurals.toml").read_text("utf-8"))
    words = {name: text.split() for name, text in lists.items()}
    return {
        **{noun: noun for noun in words["unchanged"] + words["add_es"]},
        **{noun + "s": noun for noun in words["three_letters"] + words["add_s"]},
        **{noun + "es": noun for noun in words["add_es"]},
        **dict(zip(words["irregular"][::2], words["irregular"][1::2], strict=True)),
    }

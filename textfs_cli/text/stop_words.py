"""The built-in stop words: Chinese and English function words."""

from functools import cache
from importlib.resources import files


@cache
def built_in_stop_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("stop_words.txt").read_text("utf-8").split())

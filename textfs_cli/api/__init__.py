"""The Python interface. docs/python.md describes it; every other module is internal."""

from textfs_cli.api.corpora import extract_keywords, load_corpus, term_counts
from textfs_cli.api.estimators import DensityKNN, Projector, TermSelector
from textfs_cli.core.errors import InputError

__all__ = [
    "DensityKNN",
    "InputError",
    "Projector",
    "TermSelector",
    "extract_keywords",
    "load_corpus",
    "term_counts",
]

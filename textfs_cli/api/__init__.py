"""The Python interface. docs/python.md describes it; every other module is internal.

Each name is imported when first used, so that only DataFrames load pandas, and only estimators scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textfs_cli.core.errors import InputError as InputError

if TYPE_CHECKING:
    from textfs_cli.api.classifying import classify as classify
    from textfs_cli.api.comparing import compare as compare
    from textfs_cli.api.corpora import extract_keywords as extract_keywords
    from textfs_cli.api.corpora import load_corpus as load_corpus
    from textfs_cli.api.corpora import split as split
    from textfs_cli.api.corpora import term_counts as term_counts
    from textfs_cli.api.estimators import DensityKNN as DensityKNN
    from textfs_cli.api.estimators import Projector as Projector
    from textfs_cli.api.estimators import TermSelector as TermSelector
    from textfs_cli.api.exploring import cluster as cluster
    from textfs_cli.api.exploring import documents as documents
    from textfs_cli.api.exploring import extract as extract
    from textfs_cli.api.features import save_features as save_features
    from textfs_cli.api.features import select as select
    from textfs_cli.api.scoring import evaluate as evaluate
    from textfs_cli.api.scoring import paired_tests as paired_tests
    from textfs_cli.api.text_classifier import TextClassifier as TextClassifier

_NAMES = {
    "classifying": ["classify"],
    "comparing": ["compare"],
    "corpora": ["extract_keywords", "load_corpus", "split", "term_counts"],
    "estimators": ["DensityKNN", "Projector", "TermSelector"],
    "exploring": ["cluster", "documents", "extract"],
    "features": ["save_features", "select"],
    "scoring": ["evaluate", "paired_tests"],
    "text_classifier": ["TextClassifier"],
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = ["InputError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)

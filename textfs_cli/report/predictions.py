"""The table that `classify` writes."""

from collections.abc import Iterator, Mapping, Sequence
from math import isnan

import numpy as np

from textfs_cli.classifiers.methods import Predictions
from textfs_cli.core.corpus import Corpus

COLUMNS = (
    "doc",
    "label",
    "predicted",
    "score",
    "seen_in_training",
    "deciding_terms",
    "copy_of",
    "key",
    "title",
    "confidence",
    "candidates",
)


def prediction_rows(
    test: Corpus,
    keys: Sequence[str],
    predictions: Predictions,
    seen: Sequence[bool],
    written: Mapping[str, str],
) -> Iterator[tuple[object, ...]]:
    """A row for every document of `test`, skipped ones too, but none for an excluded one.

    `keys` are the model's, `seen` marks its papers, and `written` spells any listed features.
    """
    places = np.setdiff1d(predictions.terms, [-1]).tolist()
    shown = [keys[place] for place in places]
    spelt = [written[key] for key in shown] if written else test.written(test.find_terms(shown))
    names = dict(zip(places, spelt, strict=True))
    answers = zip(*(column.tolist() for column in (*predictions, test.originals)), seen, strict=True)
    for entry in test.listing:
        if entry.excluded:
            continue
        if entry.skipped:
            yield entry.id, entry.label, "", "", 0, "", "", entry.key, entry.title, "", ""
            continue
        label, score, terms, confidence, runner_up, original, is_seen = next(answers)
        first = test.entries[original].id
        yield (
            entry.id,
            entry.label,
            label,
            round(score, 4) if label else "",
            int(is_seen),
            ";".join(names[term] for term in terms if term >= 0),
            first if first != entry.id else "",
            entry.key,
            entry.title,
            "" if isnan(confidence) else confidence,
            ";".join(filter(None, (label, runner_up))),
        )

"""Several files' predictions, brought to one view of the documents that they share."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from textfs_cli.metrics.assessment import Answer

# A file's number, and a document's id in it.
_Place = tuple[int, str]


def share_marks(files: Sequence[Sequence[Answer]]) -> list[list[Answer]]:
    """Give every file what any of them knows of a document: that it was seen in training, or is a copy."""
    by_id = [{answer.doc: answer for answer in answers} for answers in files]
    twins = [
        ((first, doc), (second, doc))
        for first, second in combinations(range(len(files)), 2)
        for doc in _shared_documents(by_id[first], by_id[second])
    ]
    rows = [(number, answer) for number, answers in enumerate(files) for answer in answers]
    copies = [((number, answer.doc), (number, answer.group)) for number, answer in rows]
    document, group = _components(twins), _components(twins + copies)
    seen = {document[number, a.doc] for number, a in rows if a.seen and (number, a.doc) in document}
    return [
        [
            answer._replace(
                group=str(group[number, answer.doc]),
                seen=answer.seen or document.get((number, answer.doc)) in seen,
            )
            for answer in answers
        ]
        for number, answers in enumerate(files)
    ]


def _shared_documents(first: dict[str, Answer], second: dict[str, Answer]) -> list[str]:
    """Keys settle it. Other corpora have the ids 1, 2, 3 too, so without keys every label must agree."""
    pairs = [(answer, second[doc]) for doc, answer in first.items() if doc in second]
    one_corpus = all(one.is_same_document(other) for one, other in pairs)
    return [one.doc for one, other in pairs if one_corpus or (one.key and one.key == other.key)]


def _components(links: Iterable[tuple[_Place, _Place]]) -> dict[_Place, _Place]:
    """For each place that has a link, one place that stands for all those connected to it."""
    parents: dict[_Place, _Place] = {}

    def root(place: _Place) -> _Place:
        while (parent := parents.setdefault(place, place)) != place:
            parents[place] = parents[parent]
            place = parent
        return place

    for one, other in links:
        kept = root(one)
        parents[root(other)] = kept
    return {place: root(place) for place in parents}

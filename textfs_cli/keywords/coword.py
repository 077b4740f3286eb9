"""The co-word network of the leading keywords: its communities, its strongest links and a layout."""

from typing import NamedTuple

import numpy as np

from textfs_cli.keywords.literature import Literature

MAPPED_TERMS = 50
_LINKS_OF_A_TERM = 3
_SEED = 0


class Node(NamedTuple):
    """Communities are numbered from 1, by their commonest keywords. `x` and `y` run from 0 to 1."""

    term: str
    documents: int
    community: int
    x: float
    y: float


class CoWordMap(NamedTuple):
    """The commonest node is first. A link is two places in `nodes`, and the papers that have both."""

    nodes: list[Node]
    links: list[tuple[int, int, int]]


def co_word_map(literature: Literature) -> CoWordMap:
    """Map those of the leading keywords that two papers have, and that share a paper with another."""
    shared = literature.co_words(sum(total > 1 for total in literature.totals[:MAPPED_TERMS]))
    terms = np.flatnonzero(shared.sum(axis=1) > shared.diagonal())
    if not len(terms):
        return CoWordMap([], [])
    import networkx as nx

    shared = shared[np.ix_(terms, terms)]
    totals = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    # Salton's cosine, so that a keyword is not tied to all others just by being common.
    cosines = shared / np.sqrt(np.outer(totals, totals))
    groups = sorted(nx.community.louvain_communities(nx.from_numpy_array(cosines), seed=_SEED), key=min)
    communities = np.zeros(len(terms), int)
    for number, group in enumerate(groups, 1):
        communities[list(group)] = number

    # A community pulls itself together, and a slight pull between all keeps an island from drifting off.
    pulls = cosines + 0.12 * np.equal.outer(communities, communities) + 0.002
    np.fill_diagonal(pulls, 0)
    layout = nx.spring_layout(nx.from_numpy_array(pulls), iterations=100, seed=_SEED)
    places = np.array([layout[node] for node in range(len(terms))])
    places = ((places - places.min(axis=0)) / np.ptp(places, axis=0).clip(1e-9)).round(3)
    nodes = [
        Node(literature.terms[term], total, community, *place)
        for term, total, community, place in zip(
            terms.tolist(), totals.tolist(), communities.tolist(), places.tolist(), strict=True
        )
    ]
    strongest = np.argsort(-cosines, axis=1, kind="stable")[:, :_LINKS_OF_A_TERM].tolist()
    pairs = {(min(one, other), max(one, other)) for one, others in enumerate(strongest) for other in others}
    return CoWordMap(nodes, [(*pair, int(shared[pair])) for pair in sorted(pairs) if shared[pair]])

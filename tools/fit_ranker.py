"""Fit the keyword ranker on papers with their authors' keywords.

    python tools/fit_ranker.py DATA

The sources in the folder DATA, and their credits, are listed in tools/ranker/sources.toml. The result holds
weights, and counts by hash: no word or phrase of the papers.
"""

import argparse
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from ranker.counting import Counts
from ranker.examples import Dealer, overlaps
from ranker.networks import Examples, Settings, fit_networks
from ranker.sources import training_papers
from threadpoolctl import threadpool_limits

from textfs_cli import keywords
from textfs_cli.core.corpus import Corpus
from textfs_cli.keywords.ranker import RANKER_FILE, Networks, Ranker
from textfs_cli.keywords.scrutiny import seen_words
from textfs_cli.keywords.shortlists import Field
from textfs_cli.keywords.words import ATTRIBUTE_OFFSETS, ATTRIBUTES
from textfs_cli.store.atomic import output

SIEVE = Settings(networks=1, hidden=(32, 8), vector_size=0, dropout=0, sweeps=6, rate=0.01)
JUDGES = Settings(networks=3, hidden=(160, 48), vector_size=12, dropout=0.15, sweeps=2)
# The sieve is small, and learns from this share of the draws.
SIEVE_SHARE = 1 / 8

Fields = Iterator[tuple[Field, list[list[str]]]]
Named = Iterator[tuple[tuple[str, ...], Examples]]


def fit_ranker(corpora: Sequence[Corpus], draws: Sequence[int], credit: str, seed: int = 0) -> Ranker:
    random = np.random.default_rng(seed)
    counts = Counts(corpora)
    dealers = [Dealer(corpus, source, counts, random) for source, corpus in enumerate(corpora)]

    def fields(share: float) -> Fields:
        for dealer, papers in zip(dealers, draws, strict=True):
            yield from dealer.fields(round(papers * share))

    def fit(examples: Named, attributes: int, settings: Settings) -> Networks:
        names, pieces = zip(*examples, strict=True)
        joined = Examples(*map(np.concatenate, zip(*pieces, strict=True)))
        del pieces
        joined.weight[:] /= joined.weight.mean()
        return fit_networks(names[0], joined, attributes, settings, random)

    precedents = counts.precedents()
    sieve = fit(_for_sieve(fields(SIEVE_SHARE), random), 1, SIEVE)
    attributes = ATTRIBUTE_OFFSETS[-1] + 1 + precedents.has_vector.sum()
    return Ranker(precedents, sieve, fit(_for_judges(fields(1), sieve, random), attributes, JUDGES), credit)


def _for_sieve(fields: Fields, random: np.random.Generator) -> Named:
    for field, keys in fields:
        targets = overlaps(field.found, keys)[:, :1]
        no_words = np.zeros((len(targets), 0, len(ATTRIBUTES)), np.int32)
        yield field.inputs.names, _sample(field.inputs.values.T, no_words, targets, 0.1, random)


def _for_judges(fields: Fields, sieve: Networks, random: np.random.Generator) -> Named:
    for field, keys in fields:
        chance = sieve.chance(field.inputs)
        chosen, few, inputs = field.shortlist(chance)
        attributes = few.text.words.attributes[seen_words(few)]
        share = (chance[chosen] / 0.06).clip(0.2, 1)
        yield inputs.names, _sample(inputs.values.T, attributes, overlaps(few, keys), share, random)


def _sample(
    numbers: NDArray[np.float32],
    attributes: NDArray[np.int32],
    targets: NDArray[np.bool_],
    share: NDArray[np.float32] | float,
    random: np.random.Generator,
) -> Examples:
    """Every keyword, and a `share` of the others, which weigh more so that the chances stay true."""
    share = np.where(targets[:, 0], 1, share).astype(np.float32)
    kept = random.random(len(share)) < share
    return Examples(np.ascontiguousarray(numbers[kept]), attributes[kept], targets[kept], 1 / share[kept])


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sources", type=Path, default=Path(__file__).parent / "ranker" / "sources.toml")
    parser.add_argument("-o", "--output", type=Path, default=Path(keywords.__file__).with_name(RANKER_FILE))
    parser.add_argument("-j", "--jobs", type=int)
    arguments = parser.parse_args(command_line)
    recipe = tomllib.loads(arguments.sources.read_text("utf-8"))
    paths, draws, credits = (
        [source[field] for source in recipe["sources"]] for field in ("path", "draws", "credit")
    )
    sources, held_out = ([arguments.data / path for path in group] for group in (paths, recipe["held_out"]))
    corpora = list(training_papers(sources, held_out, arguments.jobs))
    if empty := [corpus.name for corpus in corpora if not len(corpus)]:
        parser.error(f"{empty[0]} has no paper with keywords that is not held out")
    with threadpool_limits(1):
        ranker = fit_ranker(
            corpora, draws, "Fitted on papers and their authors' keywords from: " + "; ".join(credits)
        )
    with output(arguments.output) as file:
        ranker.save(file)
    print(f"Fitted on {sum(map(len, corpora)):,} papers; wrote {arguments.output}")


if __name__ == "__main__":
    main()

"""Frequent itemsets and association rules, from a file of baskets or each class of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from textfs_cli.core.errors import InputError, OptionError, look_up
from textfs_cli.core.messages import counted, log, track
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.tables.baskets import holds_baskets, read_baskets
from textfs_cli.itemsets.baskets import Baskets
from textfs_cli.itemsets.frequent import KINDS, Itemsets, mine_itemsets
from textfs_cli.itemsets.limit import LIMIT, TooLongError, TooManyError
from textfs_cli.itemsets.rules import Rules, find_rules
from textfs_cli.loading.options import CorpusOptions
from textfs_cli.store.commands import File, writes
from textfs_cli.store.itemset_files import write_itemsets, write_rules
from textfs_cli.store.provenance import Provenance, write_sidecar

MIN_SUPPORT = "0.4"
MIN_CONFIDENCE = "0.8"
# Real papers share so many words that longer itemsets are beyond counting.
CORPUS_LENGTHS = (3, 2, 1)

Share = Fraction | float | str


@dataclass(frozen=True)
class _Request:
    """Without a `confidence`, no rules are wanted."""

    support: Fraction
    confidence: Fraction | None
    kind: str
    limit: int


@dataclass
class _Result:
    """By class. Rules come with the itemsets that they point into."""

    length: int | None
    itemsets: dict[str, Itemsets] = field(default_factory=dict)
    rules: dict[str, tuple[Itemsets, list[Rules]]] = field(default_factory=dict)
    itemset_count: int = 0
    rule_count: int = 0


@writes(output=File(".csv"), rules=File(".csv"))
def apriori(
    source: Path,
    output: Path,
    options: CorpusOptions | None = None,
    *,
    min_support: Share = MIN_SUPPORT,
    max_length: int | None = None,
    kind: str = "all",
    rules: Path | None = None,
    min_confidence: Share | None = None,
    limit: int = LIMIT,
) -> None:
    """Write the itemsets of `source` to `output`, and its rules to `rules` if that is given."""
    options = options or CorpusOptions()
    look_up(KINDS, kind, "kind of itemset")
    if min_confidence is not None and not rules:
        raise OptionError("--min-confidence applies to rules; add --rules rules.csv")
    confidence = _share(MIN_CONFIDENCE if min_confidence is None else min_confidence, "--min-confidence")
    request = _Request(_share(min_support, "--min-support"), confidence if rules else None, kind, limit)
    if not request.support:
        raise OptionError("--min-support must be above 0, or every combination of items is frequent")

    classes, provenance = _load(source, options, request.support)
    lengths = CORPUS_LENGTHS if provenance and not max_length else [max_length]
    result = _longest_that_fits(source, classes, request, lengths)
    write_itemsets(output, result.itemsets)
    if rules:
        write_rules(rules, result.rules)
    if provenance:
        used = {"min_support": str(request.support), "max_length": result.length, "kind": kind}
        for path in filter(None, [output, rules]):
            write_sidecar(path, replace(provenance, options={"command": "apriori", **used}))
    _summarise(result, request, output, rules)


def _share(value: Share, option: str) -> Fraction:
    """The number as it was typed: 0.07 of 100 is then 7, and not a little more.

    >>> _share(0.07, "") == _share("7%", "") == _share("7/100", "") == Fraction(7, 100)
    True
    """
    text = str(value).strip()
    try:
        share = Fraction(text[:-1]) / 100 if text.endswith(("%", "％")) else Fraction(text)
    except (ValueError, ZeroDivisionError):
        share = None
    if share is None or not 0 <= share <= 1:
        raise OptionError(f"{option} {text} is not a share from 0 to 1; write it like 0.4, 40% or 2/5")
    return share


def _load(
    source: Path, options: CorpusOptions, support: Fraction
) -> tuple[dict[str, Baskets], Provenance | None]:
    """The baskets of each class and, if they come from a corpus, its provenance."""
    if options.kind == "table":
        raise OptionError("apriori reads no decision table; use --as baskets or --as corpus")
    reading = ReadOptions(options.encoding, columns=options.columns)
    if options.kind == "baskets" or (not options.kind and holds_baskets(source, reading)):
        if options.files or options.segmenter:
            raise OptionError(
                f"{source} holds baskets, whose items are taken as written; "
                "leave out --segmenter, --metadata and the word lists, or add --as corpus"
            )
        baskets = read_baskets(source, options.encoding)
        sizes = counted(len(baskets.sizes), "basket"), counted(len(baskets.names), "distinct item")
        log.info("Read %s with %s from %s", *sizes, source)
        return {"": baskets}, None

    from textfs_cli.loading.corpora import load_corpus
    from textfs_cli.selection.term_baskets import class_baskets

    corpus = load_corpus(source, options)
    return class_baskets(corpus, support, options.workers), Provenance.of(corpus)


def _longest_that_fits(
    source: Path, classes: Mapping[str, Baskets], request: _Request, lengths: Sequence[int | None]
) -> _Result:
    excess = cause = ""
    for length in lengths:
        try:
            result = _mine(classes, request, length)
        except TooManyError as error:
            excess = str(error)
            cause = f"more than the limit of {request.limit:,} {excess}"
            if isinstance(error, TooLongError):
                cause = f"more candidates for {excess} than the limit lets textfs try"
            continue
        if cause:
            log.warning("Took --max-length %s, since one more gives %s", length, cause)
        elif len(lengths) > 1:
            log.info("Took --max-length %s, the default for a corpus", length)
        return result
    fixes = ["raise --min-confidence or --min-support" if excess == "rules" else "raise --min-support"]
    if length != 1:
        fixes.append(f"set --max-length below {length}" if length else "set --max-length")
    if excess == "itemsets":
        fixes.append(
            "use --kind closed or maximal" + ("" if request.confidence is None else " without --rules")
        )
    raise InputError(f"{source} gives {cause}; {', '.join(fixes)}, or raise --limit")


def _mine(classes: Mapping[str, Baskets], request: _Request, length: int | None) -> _Result:
    """The limit is on all classes together."""
    result = _Result(length)
    behind_rules = 0
    for label, baskets in track(classes.items(), "Mining", len(classes)):
        found = mine_itemsets(
            baskets, request.support, request.kind, length, request.limit - result.itemset_count
        )
        result.itemsets[label] = found
        result.itemset_count += found.number
        if request.confidence is None:
            continue
        if request.kind != "all":
            found = mine_itemsets(baskets, request.support, "all", length, request.limit - behind_rules)
            behind_rules += found.number
        rules = find_rules(found, request.confidence, request.limit - result.rule_count)
        result.rules[label] = found, rules
        result.rule_count += sum(len(shape.whole) for shape in rules)
    return result


def _summarise(result: _Result, request: _Request, output: Path, rules: Path | None) -> None:
    noun = KINDS[request.kind]
    if bare := [label for label, itemsets in result.itemsets.items() if not itemsets.names]:
        where = (
            f" in {', '.join(label or '(no label)' for label in bare)}" if len(result.itemsets) > 1 else ""
        )
        log.warning("No item is frequent enough%s; lower --min-support", where)
    if request.kind != "all" and result.length:
        log.warning(
            "Any %s of over %s is left out; --max-length sets that", noun, counted(result.length, "item")
        )
    classes = f" for {counted(len(result.itemsets), 'class')}" if len(result.itemsets) > 1 else ""
    log.info("Wrote %s%s to %s", counted(result.itemset_count, noun), classes, output)
    if rules:
        log.info("Wrote %s to %s", counted(result.rule_count, "rule"), rules)

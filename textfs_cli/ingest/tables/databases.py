"""What is peculiar to the tables of OpenAlex, Springer, Cochrane and Web of Science."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from textfs_cli.ingest.tables.columns import header_key
from textfs_cli.ingest.tables.sheets import Row

# Springer runs names together: "Ann LeeProf. Dr. Bo McKay".
_BETWEEN_GLUED_NAMES = re.compile(r"(?<=[a-zà-öø-ÿ])(?<!Mc)(?<!\bMac)(?<!\b(?:D[aeiu]|L[ae]))(?=[A-ZÀ-ÖØ-Þ])")
_DEGREES = re.compile(r"\b(?:Prof|Dr|Assoc|Assist)\. ?")
_EARLY_ACCESS = ("ea", "earlyaccessdate")
_COCHRANE_IDS = ("centralid", "cochranereviewid")


def row_reader(
    header: Sequence[str], columns: Mapping[str, int], chosen: Mapping[str, str]
) -> Callable[[Row], dict[str, str]]:
    """A function from a row under `header` to its fields. Index terms are read only if `chosen`."""
    keys = list(map(header_key, header))
    early_access = next((keys.index(name) for name in _EARLY_ACCESS if name in keys), None)
    is_springer = "itemtitle" in keys and "authors" in columns
    is_cochrane = any(name in keys for name in _COCHRANE_IDS)

    def read(row: Row) -> dict[str, str]:
        fields = {field: row[index] for field, index in columns.items()}
        if early_access is not None and not fields.get("year"):
            fields["year"] = row[early_access]
        if is_springer:
            fields["authors"] = _DEGREES.sub("", _BETWEEN_GLUED_NAMES.sub(";", fields["authors"]))
        has_index_terms = is_cochrane or fields.get("id", "").startswith("https://openalex.org/")
        if has_index_terms and "keywords" not in chosen:
            fields["keywords"] = ""
        return fields

    return read


def flatten_openalex(work: dict[str, Any]) -> dict[str, Any]:
    """A work from OpenAlex's API as a row. Its abstract comes as each word with its places."""
    places = work.get("abstract_inverted_index") or {}
    words = sorted((int(place), word) for word in places for place in places[word])
    source = (work.get("primary_location") or {}).get("source") or {}
    return work | {
        "abstract": work.get("abstract") or " ".join(word for _, word in words),
        "authors": [
            (entry.get("author") or {}).get("display_name") for entry in work.get("authorships") or []
        ],
        "journal": source.get("display_name"),
    }

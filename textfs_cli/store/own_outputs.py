"""Telling textfs's outputs from the user's files.

Whatever is written enters its folder's ledger, so a new output needs nothing here. Content has to tell only
for files that no ledger lists: those of 0.1.0, copies, and redirected standard output.
"""

import codecs
import json
import re
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from textfs_cli.store.ledger import digest, written_in
from textfs_cli.store.versions import SIGNATURE

SIDECAR_SUFFIX = ".textfs.json"

# Later columns may follow these.
_FIRST_COLUMNS = (
    b"doc,label,rank,term,score,layer,",
    b"doc,label,status,note,year,title,author_keywords,abstract,",
    b"doc,label,layer,term,score,",
    b"doc,label,layer,part,text,",
    b"set,row,doc,label,class,seen_in_training,",
    b"column,term,view,weight,",
    b"doc,label,predicted,score,seen_in_training,",
    b"doc,label,cluster,key,title,",
    b"rank,term,score,",
    b"term,label,year,documents,by_authors,",
    b"label,items,size,count,support,",
    b"label,antecedent,consequent,count,",
    b"cluster,size,terms,typical,",
    b"selector,top,projection,classifier,",
    b"file,class,precision,recall,f1,support,",
    b"file,class,k,precision,recall,f1,",
    b"file,class,documents,labels,clusters,",
)
# A user's own table might well start with these.
_WHOLE_HEADERS = (b"doc,label,cluster,", b"source,target,weight,")

_MADE_BY = SIGNATURE.encode() + rb" \d[\w.+]*"
# `% made by textfs 0.1.0` opens LaTeX, and a page, a chart or settings.json has it in its first tags or keys.
_SIGNED_START = re.compile(
    rb'\A%% %b\s|<meta name="generator" content="%b">|\A<svg [^>]*>\s*<!-- %b -->|\A\{\s*"generator": "%b"'
    % ((_MADE_BY,) * 4)
)
# `made by textfs 0.1.0` is the last paragraph of text or Markdown, the last key of JSON, or a zip's comment.
_SIGNED_END = re.compile(
    rb'(?:\n\r?\n%b|\n\r?\n<!-- %b -->|"generator": "%b"\}|\0%b)\s*\Z' % ((_MADE_BY,) * 4)
)
_SIGNED_WITHIN = 1024


class Standing(Enum):
    """What is known of a file that exists."""

    UNEDITED = auto()
    EDITED = auto()
    # From textfs, but with no digest to check it by.
    UNRECORDED = auto()
    FOREIGN = auto()


def is_own_output(data: bytes) -> bool:
    """
    >>> is_own_output(b"doc,label,cluster\\n"), is_own_output(b"file,class,text\\n")
    (True, False)
    """
    start, end = data[:_SIGNED_WITHIN].removeprefix(codecs.BOM_UTF8), data[-_SIGNED_WITHIN:]
    # Excel may save the header with quotes, semicolons or tabs.
    header = start.partition(b"\n")[0].translate(bytes.maketrans(b";\t", b",,"), b'"\r').rstrip(b",") + b","
    if header.startswith(_FIRST_COLUMNS) or header in _WHOLE_HEADERS:
        return True
    return SIGNATURE.encode() in start + end and bool(_SIGNED_START.search(start) or _SIGNED_END.search(end))


def sidecar(path: Path) -> Path:
    return path.with_name(path.name + SIDECAR_SUFFIX)


def standing(path: Path) -> Standing:
    if recorded := written_in(path.parent).get(path.name) or _recorded_by_first_release(path):
        return Standing.UNEDITED if digest(path) in recorded else Standing.EDITED
    if path.name.endswith(SIDECAR_SUFFIX) or _is_stored_file(path):
        return Standing.UNEDITED
    is_ours = sidecar(path).exists() or is_own_output(path.read_bytes())
    return Standing.UNRECORDED if is_ours else Standing.FOREIGN


def _recorded_by_first_release(path: Path) -> set[str]:
    """0.1.0 kept one digest, that of documents.csv, among the options of features.csv."""
    if path.name == "documents.csv":
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads(sidecar(path.with_name("features.csv")).read_bytes())
            return {stored["options"]["documents_digest"]}
    return set()


def _is_stored_file(path: Path) -> bool:
    """A corpus, model or projection, which nobody edits by hand."""
    with path.open("rb") as file:
        start = file.read(_SIGNED_WITHIN)
    if start.startswith(b"PAR1"):
        import pyarrow.parquet as pq

        with suppress(OSError, ValueError), path.open("rb") as file:
            return b"textfs" in (pq.read_schema(file).metadata or {})
    # The header is an npz file's first array, and is not compressed.
    return start.startswith(b"PK") and b"header.npy" in start and b'"textfs": "' in start

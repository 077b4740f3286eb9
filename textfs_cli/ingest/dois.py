"""One spelling for each DOI, however it was written."""

import re
from urllib.parse import unquote

# 10.1000/abc. Old Wiley ones hold angle brackets: 10.1002/(sici)1097-4571(1999)50:1<49::aid-asi7>3.0.co;2-x
_DOI = re.compile(
    r"(?<![0-9])(?<![0-9]\.)10\.[0-9]{4,9}(?:\.[0-9]+)*/"
    r"(?:[a-z0-9._()\[\]:/+*#~-]|<[a-z0-9.-]*::[a-z0-9.-]*>|;(?=[0-9]-[0-9a-z#]))+"
)
_DASHES = str.maketrans("‐‑‒–−", "-----")
# What publishers' links put after a DOI.
_PAGE_OF_LINK = re.compile(r"(?:/(?:full|abstract|html|meta|e?pdf)|\.pdf)?(?:#[a-z].*)?$")


def find_doi(text: str) -> str:
    """The first DOI in a link, a field or running text, in lower case; empty if there is none.

    >>> find_doi("https://doi.org/10.1000%2FABC.1"), find_doi("(see doi:10.1016/S0140-6736(20)30183-5).")
    ('10.1000/abc.1', '10.1016/s0140-6736(20)30183-5')
    """
    if "10." not in text or not (found := _DOI.search(unquote(text).translate(_DASHES).lower())):
        return ""
    doi = found[0].rstrip(".:/")
    while any(doi.endswith(close) and doi.count(close) > doi.count(open) for open, close in ("()", "[]")):
        doi = doi[:-1].rstrip(".:/")
    doi = _PAGE_OF_LINK.sub("", doi.removesuffix("[doi]"))
    return doi if doi.partition("/")[2] else ""

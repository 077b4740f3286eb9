"""One spelling for each character, and one line for each paragraph."""

import re
import unicodedata


def normalise(text: str) -> str:
    """Fold characters that have several spellings. Lines and spaces stay."""
    return unicodedata.normalize("NFKC", text).replace("\r\n", "\n").replace("\r", "\n")


def unwrap(text: str, keep_spaces: bool = False) -> str:
    """Join wrapped lines, and drop the spaces between Chinese characters unless `keep_spaces`."""
    if not keep_spaces:
        text = re.sub(r"(?<=[一-鿿])\s+(?=[一-鿿])", "", text)
    return "\n".join(" ".join(words) for line in text.split("\n") if (words := line.split()))

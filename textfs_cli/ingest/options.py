"""What every reader is told besides the bytes."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    # The text is already segmented, so spaces between Chinese characters are word boundaries.
    keep_spaces: bool = False
    # For tables whose headers do not say: a field such as "text" or "label", and the column that holds it.
    columns: Mapping[str, str] = field(default_factory=dict)
    # Which pages of a scanned PDF to recognise: "auto", "full" or "never".
    ocr: str = "auto"
    # Whether to keep and reuse the readings of slow formats.
    cache: bool = True

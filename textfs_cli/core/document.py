"""One paper, as a reader hands it over."""

from dataclasses import dataclass, field

# The HTML tags that paper 4 weights.
TAGS = ("title", "h1", "h2", "h3", "b", "strong", "u", "i", "meta", "big")

# The parts of a paper, each named after its attribute of Document.
PARTS = ("title", "keywords", "abstract", "second_abstract", "introduction", "conclusion", "body")

# Paper 1's four layers. A translated abstract repeats the first, so it is in none.
LAYERS = {1: ("title", "keywords"), 2: ("abstract",), 3: ("introduction", "conclusion"), 4: ("body",)}

# What a table's columns can say of a document.
FIELDS = ("id", "label", "year", "title", "abstract", "keywords", "text", "authors", "source", "doi")

TAG_PARTS = tuple(f"<{tag}>" for tag in TAGS)


@dataclass(slots=True)
class Document:
    """Normalised, unwrapped text by part: a line feed ends a paragraph, and no text is in two parts.

    References, authors, mastheads and catalogue fields are in no part. `tagged` repeats the text that
    stood inside each of `TAGS`, a line per element. A reader leaves `id` empty unless the file states one.
    """

    id: str = ""
    label: str = ""
    year: str = ""
    # For citing a paper and telling it from others. They never enter its text.
    authors: tuple[str, ...] = ()
    source: str = ""
    doi: str = ""
    title: str = ""
    keywords: tuple[str, ...] = ()
    abstract: str = ""
    second_abstract: str = ""
    introduction: str = ""
    conclusion: str = ""
    body: str = ""
    tagged: dict[str, str] = field(default_factory=dict)
    # What the user should know about a document that was read, but perhaps not whole.
    note: str = ""

    def texts(self) -> list[str]:
        """The text of each of `PARTS`, then of each of `TAG_PARTS`."""
        parts = ["\n".join(self.keywords) if part == "keywords" else getattr(self, part) for part in PARTS]
        return parts + [self.tagged.get(tag, "") for tag in TAGS]

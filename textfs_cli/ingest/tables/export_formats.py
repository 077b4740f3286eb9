"""The tagged formats that catalogues export, and the tags that hold each field."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportFormat:
    # How a record's first line begins. It must also match bytes read as Latin-1.
    opening: str
    # A line that starts a field; the group is its tag.
    tagged_line: str
    # The tags that hold each field, best first, separated by bars.
    tags: dict[str, str]
    # A second title starts a new record.
    one_title: bool = False
    # An indented line is never a new field, whatever it starts with.
    indents_to_continue: bool = False
    # A value's lines are one paragraph, wrapped.
    wraps: bool = False


_CNKI_TAGS = (
    "SrcDatabase|Title|Author|Organ|Source|Keyword|Summary|PubTime|FirstDuty|Fund|Year|Volume|Roll|Period|"
    "PageCount|Page|CLC|ISSN|CN|URL|Link|DOI|Teacher|Degree"
)
# Listed, because a line of an abstract may start with any other two capitals, such as "AI ".
_REFWORKS_TAGS = (
    "RT|SR|ID|A[1-6]|T[1-3]|K1|U[1-9]|AB|AD|AN|AV|CL|CN|CR|DB|DO|DS|ED|FD|IS|JF|JO|LA|LK|NO|OP|OT|PB|PP|"
    "SF|SN|SP|ST|UL|VO|vo|YR|URL|DOI|PMID|PMCID"
)
FORMATS = {
    "RefWorks": ExportFormat(
        r"RT +[A-Z][a-z]",
        rf"({_REFWORKS_TAGS})(?:[ \t]|$)",
        {
            "title": "T1",
            "abstract": "AB",
            "keywords": "K1",
            "year": "YR|FD",
            "authors": "A1",
            "source": "JF|JO|T2|PB",
            "doi": "DO|DOI|LK|UL|URL",
        },
    ),
    "NoteExpress": ExportFormat(
        r"\{Reference Type\}",
        r"\{([A-Za-z][\w /.-]{1,40})\} ?[:：]",
        {
            "title": "Title",
            "abstract": "Abstract",
            "keywords": "Keywords",
            "year": "Year|Date",
            "authors": "Author",
            "source": "Journal|Secondary Title|Publisher|University",
            "doi": "DOI|URL",
        },
    ),
    "EndNote": ExportFormat(
        r"%0[ \t]",
        r"%([!-~])(?:[ \t]|$)",
        {
            "title": "T",
            "abstract": "X",
            "keywords": "K",
            "year": "D|8",
            "authors": "A",
            "source": "J|B|I",
            "doi": "R|U",
        },
    ),
    "RIS": ExportFormat(
        r"TY {1,2}-",
        r"([A-Z][A-Z0-9]) {1,2}-(?:[ \t]|$)",
        {
            "title": "TI|T1",
            "abstract": "AB|N2",
            "keywords": "KW",
            "year": "PY|Y1|DA",
            "authors": "AU|A1",
            "source": "JF|T2|JO|JA|BT|PB",
            "doi": "DO|UR",
        },
    ),
    "CNKI custom": ExportFormat(
        rf"DataType:|(?:{_CNKI_TAGS})-[^\x00-\x7f]",
        r"(DataType|[A-Z][A-Za-z]{1,20}(?=-))(?:-(?:[^\x00-\x7f：]|[A-Z/]){1,30})? ?[:：]",
        {
            "title": "Title",
            "abstract": "Summary",
            "keywords": "Keyword",
            "year": "Year|PubTime",
            "authors": "Author",
            "source": "Source",
            "doi": "DOI",
        },
        one_title=True,
    ),
    "Web of Science": ExportFormat(
        r"PT [A-Z]\b",
        r"([A-Z][A-Z0-9])(?: |$)",
        {
            "title": "TI",
            "abstract": "AB",
            "keywords": "DE",
            "year": "PY|EA",
            "authors": "AF|AU",
            "source": "SO",
            "doi": "DI",
        },
        indents_to_continue=True,
    ),
    # MH holds the indexers' MeSH terms.
    "PubMed": ExportFormat(
        r"PMID- ?\d",
        r"(?=[A-Z ]{4}-)([A-Z]{2,4}) *-",
        {
            "title": "TI|BTI",
            "abstract": "AB|OAB",
            "keywords": "OT",
            "year": "DP|DEP",
            "authors": "FAU|AU|CN",
            "source": "JT|TA|BTI",
            "doi": "AID|LID|SO",
        },
        indents_to_continue=True,
        wraps=True,
    ),
    # KY holds MeSH and Emtree terms, so there are no keywords.
    "Cochrane": ExportFormat(
        r"Record #\d+ of \d",
        r"(Record(?= #\d)|DOI|[A-Z]{2}(?=:)):?",
        {
            "title": "TI",
            "abstract": "AB",
            "keywords": "",
            "year": "YR",
            "authors": "AU",
            "source": "SO",
            "doi": "DOI",
        },
    ),
}

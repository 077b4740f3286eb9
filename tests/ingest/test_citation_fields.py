import pytest

from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.readers import read_document

CITATION = (("Ann Lee", "Bo Wu"), "Field Notes", "10.1000/abc")


def citation(source, suffix):
    paper = read_document(source.encode(), suffix, ReadOptions())
    assert "".join(paper.texts()) == "Wheat needs water."
    return paper.authors, paper.source, paper.doi


@pytest.mark.parametrize(
    "tags",
    [
        "citation_author=Ann Lee|citation_author=Bo Wu|citation_journal_title=Field Notes"
        "|citation_doi=10.1000/ABC",
        "citation_authors=Ann Lee; Bo Wu|citation_conference_title=Field Notes|prism.doi=doi:10.1000/abc",
        "DC.Creator=Ann Lee|DC.Creator=Bo Wu|prism.publicationName=Field Notes|author=The site"
        "|DC.Identifier=1234-5678|DC.Identifier=https://doi.org/10.1000/abc",
    ],
)
def test_a_pages_citation_tags(tags):
    head = "".join('<meta name="{}" content="{}">'.format(*tag.split("=")) for tag in tags.split("|"))
    assert citation(f"{head}<p>Wheat needs water.", ".html") == CITATION


@pytest.mark.parametrize(
    "authors",
    [
        "author: Ann Lee and Bo Wu",
        "authors: [Ann Lee, 'Bo Wu']",
        "author:\n  - Ann Lee\n  - Bo Wu",
        'author:\n  - name: Ann Lee\n    affiliation: Farm School\n  - name: "Bo Wu"\n    orcid: 1',
        "author:\n  - name: Ann Lee\n    affiliations:\n      - name: Farm School\n  - name: Bo Wu",
    ],
)
def test_front_matter(authors):
    front = f"---\n{authors}\njournal: Field Notes\ndoi: https://doi.org/10.1000/abc\n---\n"
    assert citation(f"{front}Wheat needs water.", ".md") == CITATION

"""What is timed. Commands run in the work folder; `textfs` and `*.py` stand for the installed programs."""

from typing import NamedTuple


class Race(NamedTuple):
    """`theirs` is a peer, or textfs on a smaller input; `before` is not timed.

    textfs starts each run with an empty cache, unless the race is a `rerun`.
    """

    name: str
    ours: str
    theirs: str = ""
    before: str = ""
    rerun: bool = False


UTF8 = "--encoding utf-8"
FUDAN = "data/fudan"
SEGMENTED = f"textfs segment {FUDAN}/train -o train.parquet {UTF8}"
# The script does no OCR.
EXTRACT_PDFS, PDF_SCRIPT = "textfs extract pdfs -o out --ocr never", "pdf_keywords.py pdfs out/k.csv"
COMPARE_CONFIG = f"""
train = "{FUDAN}/train"
test = "{FUDAN}/test"
selectors = ["df", "ig", "chi", "mi", "class-correlation", "four-layer"]
top = [200, 500, 1000, 2000, 5000]
classifiers = ["knn", "svm"]
"""


def _commands(corpus: str) -> dict[str, str]:
    train = f"{corpus}/train {UTF8}"
    return {
        "segment": f"textfs segment {train} -o out/c.parquet",
        "extract": f"textfs extract {train} -o out",
        "select": f"textfs select {train} -o out/f.csv",
        "classify": f"textfs classify --train {train} --test {corpus}/test -o out/p.csv",
        "cluster": f"textfs cluster {train} -k 20 -o out",
    }


def _script(corpus: str, options: str = "--classifier svm --top 0") -> str:
    return f"classify.py {corpus}/train {corpus}/test {options} {UTF8}"


def _against_peers(size: str, corpus: str) -> list[Race]:
    ours = _commands(corpus)
    return [
        Race(f"classify {size}", ours["classify"], _script(corpus)),
        Race(f"extract {size}", ours["extract"], f"keywords.py tfidf {corpus}/train out/k.csv"),
        Race(f"cluster {size}", ours["cluster"], f"cluster.py {corpus}/train {UTF8}"),
    ]


def _on_segmented(command: str, options: str, theirs: str = "") -> Race:
    return Race(
        f"{command} segmented", f"textfs {command.split()[0]} train.parquet {options}", theirs, SEGMENTED
    )


RACES = [
    Race("help", "textfs --help"),
    *_against_peers("Fudan", FUDAN),
    *_against_peers("short texts", "short"),
    *_against_peers("headlines", "headlines"),
    *_against_peers("Reuters", "reuters")[::2],  # the keyword script is for Chinese
    *_against_peers("200 papers", "few"),
    Race(
        "classify Fudan, usual script",
        _commands(FUDAN)["classify"],
        _script(FUDAN, "--classifier svm --top 0 --segmenter jieba --jobs 1"),
    ),
    Race(
        "extract CSL",
        f"textfs extract data/csl-dev.jsonl -o out --hide-keywords {UTF8}",
        "keywords.py tfidf data/csl-dev.jsonl out/k.csv",
    ),
    Race(
        "extract English abstracts",
        f"textfs extract data/records/wos-dev.jsonl -o out --hide-keywords {UTF8}",
        "english_keywords.py data/records/wos-dev.jsonl out/k.csv",
    ),
    Race("extract PDFs", EXTRACT_PDFS, PDF_SCRIPT),
    Race("extract PDFs again", EXTRACT_PDFS, PDF_SCRIPT, before=EXTRACT_PDFS, rerun=True),
    Race("extract two scans with OCR", "textfs extract data/pdf-unreadable -o out"),
    Race("cluster WebKB", "textfs cluster data/webkb -k 4 -o out"),
    Race("segment Fudan", _commands(FUDAN)["segment"]),
    _on_segmented("select chi", "--method chi -o out/f.csv", _script(FUDAN)),
    _on_segmented("select default", "-o out/f.csv"),
    _on_segmented("split", "--train out/a.parquet --test out/b.parquet"),
    _on_segmented("layer-extract", "-o out/l.csv"),
    _on_segmented("apriori", "-o out/i.csv"),
    _on_segmented("reduce", "-o out/f.csv"),
    _on_segmented("project", "-o out/p.npz"),
    Race("reduce mushroom", "textfs reduce data/uci/mushroom.arff -o out/f.csv"),
    Race("evaluate Fudan", "textfs evaluate p.csv", before=_commands(FUDAN)["classify"].replace("out/", "")),
    Race("compare 60 cells", f"textfs compare grid.toml -o out {UTF8}", _script(FUDAN, "--classifier svm")),
    *(
        Race(
            f"apriori {name}, {library}",
            f"textfs apriori data/fimi/{name}.dat --min-support {support} -o out/i.csv",
            f"itemsets.py {library} data/fimi/{name}.dat {support} out/i.txt",
        )
        for name, support in (("chess", 0.6), ("retail", 0.001), ("T10I4D100K", 0.001))
        for library in ("pyfim", "mlxtend", "efficient-apriori")
    ),
    *(Race(f"tenfold {name}", command, _commands("x1")[name]) for name, command in _commands("x10").items()),
]

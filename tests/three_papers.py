"""A tiny corpus for `extract`, and its keyword lists read back."""

import json
from collections import defaultdict
from pathlib import Path

from helpers import read_rows

PAPERS = [
    {
        "id": "svm",
        "label": "计算机",
        "year": 2020,
        "title": "基于支持向量机的文本分类",
        "abstract": "用支持向量机做文本分类，并比较信息增益与文档频率两种特征选择的效果。",
        "keywords": ["支持向量机", "文本分类"],
    },
    {
        "id": "short",
        "label": "计算机",
        "year": 2021,
        "title": "SVM与文本分类",
        "abstract": "SVM的核函数影响文本分类的召回率。",
        "keywords": ["SVM", "文本分类", "研究"],
    },
    {
        "id": "wheat",
        "label": "农业",
        "year": 2021,
        "title": "节水灌溉对冬小麦产量的影响",
        "abstract": "节水灌溉提高了冬小麦的水分利用效率。用支持向量机估计土壤水分。",
    },
]


def write_papers(papers, name="papers.jsonl"):
    Path(name).write_text("".join(json.dumps(paper) + "\n" for paper in papers))
    return name


def lists(folder="out"):
    found = defaultdict(list)
    for row in read_rows(Path(folder, "keywords.csv")):
        found[row["doc"]].append(row["term"])
    return found

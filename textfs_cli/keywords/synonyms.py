"""Keywords that may be one term: acronyms that the texts define, and near spellings. None is merged here."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from textfs_cli.core.corpus import Corpus
from textfs_cli.keywords.acronyms import defined_acronyms
from textfs_cli.keywords.literature import Literature
from textfs_cli.text.keys import term_keys

# VR, IoT or 3D-CNN
_IS_ACRONYM = re.compile(r"(?=.*[A-Z].*[A-Z])[A-Za-z\d&/-]{2,12}").fullmatch
# 虚拟现实技术, or "finite element method ", as keys. After most words, 法 is a law.
_GENERIC_ENDING = re.compile(
    r"(?:技术|方法|算法|模型|理论|研究|问题|(?<=分析|教学|计量|统计|估计|评价|实验|试验|模拟|限元|二乘|色谱|光谱)法"
    r"|(?<= )(?:technology|technique|method|approach|algorithm|model) )$"
)
_SHORTEST_CHINESE = 3
# 虚拟现实(VR) or VR(虚拟现实), but not 铬(VI) or poly(lactic acid)
_GLOSSED = re.compile(
    r".{3,}[(（](?![IVX]+[)）])[A-Z][A-Za-z]*[A-Z]s?[)）]|^[A-Z]{2,} ?[(（][^()（）]{3,}[)）]"
).search
_IN_BRACKETS = re.compile(r"\([^()]*\)")
# "on line " and "online ", or 高校的辅导员 and 高校辅导员
_JOINS = re.compile(r"(?<!\d) | (?!\d)|(?<=..)[的之](?=..)")
# archaeology, behaviour, optimisation, analyse, modelling and centre
_BRITISH = re.compile(
    r"(?<=[a-z]{2})[ao](?=e[a-z]{3})|(?<=h)a(?=em)|(?<=[a-z]{3}o)u(?=r)|(?<=[a-z]{3}[iy])[sz](?=ation|e|ing)"
    r"|(?<=[a-z]{3}el)l(?=ing|ed)|(?<=[a-z]{2}[tb])(?:re|er)(?= )"
)
# II型糖尿病 and "type ii "
_ROMAN = re.compile(r"(?<![A-Za-z])(?:(?<=type )i{1,3} |i{1,3} (?=型))", re.IGNORECASE)
# What would divide a term, or make a comment of it, in a file of synonyms.
_UNWRITABLE = re.compile(r"[\t,，;；、=＝|｜→：:]|->|^#|[一-鿿]/|/[一-鿿]")
# 并行虚拟, but not 基于
_RUNS_ON = re.compile("(?![的和与及或用于是了在对将把以为即称等从由种个着])[一-鿿]$").search
_TOKENS_BEFORE, _TOKENS_AFTER, _MOST_DEFINITIONS = 30, 20, 30


def suggest_synonyms(corpus: Corpus, literature: Literature) -> list[list[str]]:
    """Groups of counted keywords, the commonest first, each led by its commonest full name.

    The groups already in use are among them, so that the list can take their place.
    """
    terms, totals = literature.terms, literature.totals
    outlines = [""] * len(terms)
    for key, term in literature.keys.items():
        outlines[term] = _outline(key, terms[term])
    same_as = dict(_acronym_outlines(corpus, literature, outlines))
    alike: dict[str, list[int]] = defaultdict(list)
    for term, outline in enumerate(outlines):
        alike[same_as.get(outline, outline)].append(term)
    in_use = {group[0]: list(group) for group in corpus.tokeniser.synonyms}
    groups = []
    for found in sorted((g for g in alike.values() if len(g) > 1), key=lambda g: -sum(totals[t] for t in g)):
        names = [terms[term] for term in found if not _UNWRITABLE.search(terms[term])]
        names.sort(key=lambda name: (name not in in_use, bool(_IS_ACRONYM(name))))
        if len(names) > 1:
            groups.append([spelling for name in names for spelling in in_use.pop(name, [name])])
    return [*in_use.values(), *groups]


def _outline(key: str, term: str) -> str:
    """What near spellings share. A short word keeps its ending, since 数字技术 is not 数字.

    >>> _outline("虚拟现实技术", "虚拟现实技术"), _outline("数字技术", "数字技术")
    ('虚拟现实', '数字技术')
    >>> _outline("vr 技术", "VR技术"), _outline("虚拟现实(vr )", "虚拟现实(VR)")
    ('vr', '虚拟现实')
    >>> _outline("rock art archaeology ", "Rock-art archaeology")
    'rockartarcheology'
    """
    if _GLOSSED(term):
        key = _IN_BRACKETS.sub("", key)
    if ending := _GENERIC_ENDING.search(key):
        stem = key[: ending.start()]
        # In a term that is all in capitals, any word looks like an acronym.
        is_acronym = _IS_ACRONYM(term[: len(stem.strip())]) and not (term.isascii() and term.isupper())
        is_name = stem.count(" ") > 1 or is_acronym
        if is_name or (not stem.isascii() and len(stem) >= _SHORTEST_CHINESE):
            key = stem
    if " " in key:
        key = _BRITISH.sub("", _ROMAN.sub(lambda numeral: f"{len(numeral[0]) - 1} ", key))
    return _JOINS.sub("", key)


def _acronym_outlines(
    corpus: Corpus, literature: Literature, outlines: list[str]
) -> Iterator[tuple[str, str]]:
    """Lead each acronym, and its English name, to its name. Most of its definitions must agree on that."""

    def outline_of(text: str) -> str:
        term = literature.keys.get(term_keys([text])[0])
        return "" if term is None else outlines[term]

    names: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for passage in _bracketed_passages(corpus, literature):
        for name, acronym in defined_acronyms(passage, lambda text: bool(outline_of(text))):
            if (short := outline_of(acronym)) and _is_whole_name(name, acronym, passage):
                names[short, name.isascii()][outline_of(name)] += 1
    chosen: dict[str, str] = {}
    for (short, _), votes in sorted(names.items()):
        [(full, count)] = votes.most_common(1)
        if full and 2 * count > votes.total():
            name = chosen.setdefault(short, full)
            yield from ((short, name), (full, name))


def _is_whole_name(name: str, acronym: str, passage: str) -> bool:
    """A keyword before the bracket may be only the name's end. A letter stands for about two characters.

    >>> _is_whole_name("计算机", "PVM", "并行虚拟计算机(PVM)")
    False
    >>> _is_whole_name("物联网", "IoT", "基于物联网(IoT)")
    True
    """
    is_long = len(name) >= 2 * len(acronym) - 2
    return len(name) >= _SHORTEST_CHINESE and (is_long or not _RUNS_ON(passage.rpartition(name)[0]))


def _bracketed_passages(corpus: Corpus, literature: Literature) -> Iterator[str]:
    """The words around each of the first places where a counted acronym stands beside a bracket."""
    forms, counted = corpus.forms, literature.keys
    acronyms = {key for key, term in counted.items() if _IS_ACRONYM(literature.terms[term])}
    if not acronyms:
        return
    is_acronym = np.fromiter(map(acronyms.__contains__, corpus.form_keys), bool, len(forms))
    is_bracket = np.fromiter(map(set("()（）").__contains__, forms), bool, len(forms))
    is_space = np.fromiter(map(" ".__eq__, forms), bool, len(forms))
    seen: Counter[int] = Counter()
    for chunk in corpus.subset([paper.row for paper in literature.papers]).chunks():
        tokens = chunk.tokens
        places = np.flatnonzero(is_acronym.take(tokens[:-2]))
        following = places + 1 + is_space[tokens[places + 1]]
        for place in places[is_bracket[tokens[following]]].tolist():
            seen[tokens[place]] += 1
            if seen[tokens[place]] <= _MOST_DEFINITIONS:
                before = tokens[max(place - _TOKENS_BEFORE, 0) : place].tolist()
                after = tokens[place : place + _TOKENS_AFTER].tolist()
                yield _own_brackets("".join(forms[t] for t in before), "".join(forms[t] for t in after))


def _own_brackets(before: str, after: str) -> str:
    """Cut a passage to one pair of brackets, so that no definition is read twice or by half.

    >>> _own_brackets("虚拟现实(VR)与增强现实(", "AR)和混合现实(MR)")
    '与增强现实(AR)'
    """
    return re.split("[)）]", before)[-1] + re.split("(?<=[)）])", after)[0]

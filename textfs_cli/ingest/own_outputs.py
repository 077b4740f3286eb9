"""Knowing textfs's own outputs, so that one written into a corpus folder is never read as a paper."""

import codecs

from textfs_cli.store.versions import SIGNATURE

_HEADERS = (
    b"doc,label,rank,term,",
    b"doc,label,status,note,",
    b"doc,label,layer,term,",
    b"doc,label,predicted,",
    b"doc,label,cluster",
    b"rank,term,score",
    b"term,label,year,",
    b"source,target,weight",
    b"label,items,size,",
    b"label,antecedent,",
    b"cluster,size,terms",
    b"selector,top,projection,",
    b"file,class,",
)
_SIGNATURE = SIGNATURE.encode()


def is_own_output(data: bytes) -> bool:
    head = data[:512].removeprefix(codecs.BOM_UTF8)
    return head.startswith(_HEADERS) or _SIGNATURE in head or _SIGNATURE in data[-256:]

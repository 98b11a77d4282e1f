"""Python's commonest complaints to a beginner, and the mistake that each one stands for."""

from __future__ import annotations

import re
from typing import NamedTuple


class KnownError(NamedTuple):
    mistake: str  # a key of MISTAKES
    error: str  # a pattern for "TypeError: its message"
    line: str = ""  # and for the student's line, where the message fits several mistakes


_NO_ATTRIBUTE = "object has no attribute"
_MEMBERS = r"genes|values|ranks|name|(assign|first|random)_genes|mean_values|\w+_distance"

# The first that fits is taken.
KNOWN_ERRORS = [
    KnownError("changes-a-gene", "read-only"),
    KnownError("equality-without-hash", "unhashable type: 'Gene'"),
    KnownError("not-a-set", f"'dict' {_NO_ATTRIBUTE} 'add'"),
    KnownError("indexes-a-set", "'set' object is not subscriptable"),
    KnownError("loses-centroid", "has no centroid yet"),
    KnownError(
        "missing-brackets", r"'\w*(function|method)' object|: '[\w.]+' and 'method'|type 'method'"
    ),
    KnownError("forbidden-package", "_Forbidden"),
    KnownError("caret-for-power", r"for \^|bitwise_xor"),
    KnownError("list-method-on-a-set", f"'set' {_NO_ATTRIBUTE} '(append|extend|sort|index)'"),
    KnownError("list-method-on-a-set", r"for \+=?: 'set'"),
    KnownError("set-method-on-a-list", f"'list' {_NO_ATTRIBUTE} 'add'"),
    KnownError("sorts-genes", "not supported between instances of '(Gene|Cluster)'"),
    KnownError("name-as-distance", "'str' object is not callable", "metric|[\"'](euclid|spear)"),
    KnownError("calls-a-value", "object is not callable"),
    KnownError("java-word", "NameError: name '(this|true|false|null|Math|System|Double)'"),
    KnownError("java-word", f"{_NO_ATTRIBUTE} '(length|size|equals|[a-z]+[A-Z]\\w*)'"),
    KnownError("missing-self", f"NameError: name '({_MEMBERS})'"),
    KnownError("not-imported", "NameError: name '(sqrt|inf|log|mean|sample|np|numpy|math|random)'"),
    KnownError("unknown-name", "^NameError"),
    KnownError("used-before-set", "^UnboundLocalError"),
    KnownError("wrong-arguments", "positional argument|unexpected keyword argument"),
    KnownError("none-used", "'NoneType'"),
    KnownError("gene-for-values", "'Gene' (object is not|has no len)|operand type.*'Gene'"),
    KnownError(
        "cluster-for-genes", f"'Cluster' (object is not sub|{_NO_ATTRIBUTE} '(add|append)')"
    ),
    KnownError("not-a-cluster", f"{_NO_ATTRIBUTE} '(add_gene|centroid|print_gene_names)'"),
    KnownError("not-a-gene", f"{_NO_ATTRIBUTE} '(values|ranks|name|\\w+_distance)'"),
    KnownError("no-such-attribute", "^AttributeError"),
    KnownError("item-as-position", "indices must be|only integers|interpreted as an integer"),
    KnownError("out-of-range", "index out of range|out of bounds"),
    KnownError("loops-over-a-number", r"'(numpy\.)?(int|float)\d*' object is not iterable"),
    KnownError("array-for-number", "truth value of an array|arrays can be converted"),
    KnownError("text-plus-number", "can only concatenate str|for \\+: 'int' and 'str'"),
    KnownError("arithmetic-on-lists", r"for (-|/|\*\* or pow\(\)): 'list'|can't multiply sequence"),
    KnownError("missing-key", "^KeyError"),
    KnownError("nothing-to-compare", r"(min|max)\(\) (arg is an empty|iterable argument is empty)"),
    KnownError("changes-while-looping", "changed size during iteration"),
    KnownError("clusters-in-a-set", "unhashable type: 'Cluster'"),
    KnownError("divides-by-zero", "^ZeroDivisionError"),
    KnownError("outside-the-domain", "math domain error|expected a (nonnegative|positive) input"),
    KnownError("calls-itself", "^RecursionError"),
]


def mistake_behind(error: str, line: str) -> str:
    """The mistake that this error at this line stands for, if it is a known one.

    >>> mistake_behind("TypeError: 'str' object is not callable", "print(gene.name())")
    'calls-a-value'
    """
    for known in KNOWN_ERRORS:
        if re.search(known.error, error) and re.search(known.line, line):
            return known.mistake
    return ""

"""Rewrites lists that were copied from a script, such as x = [1, 2, 3], as a table."""

import re

from basisgui.core.errors import InputError

# Every repeat is bounded or possessive, so that no text takes long to refuse.
_NAME = r"[\w.]{1,40}+"
_NUMBER = r"(?:[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?|nan|NaN|NA)"
_NUMBERS = rf"\s*+{_NUMBER}(?:[\s,]++{_NUMBER})++[\s,]*+"
# Without a name or a space, (1,234) is an accountant's negative number.
_OPENING = rf"(?:(?:{_NAME}\()?[\[{{]|{_NAME}\(|\((?=[^(),]*+, ))"
_LIST = re.compile(rf"(?:(?P<name>{_NAME}) *+(?:=|<-) *+)?{_OPENING}(?P<numbers>{_NUMBERS})[\])}}]")
# What may stand around the lists: a name for them all, outer brackets and punctuation.
_BETWEEN = re.compile(rf"(?:{_NAME} *+= *+)?(?:{_NAME}\()?[\s\[\](){{}},;]*+")
# The numbers given to these say how to make a list, and are not its entries.
_GENERATOR = re.compile(r"\b(?:(?:lin|log|geom)space|a?range|seq|rep|zeros|ones)(?=\(\s*[-+.\d])")
# numpy wraps a long list, without commas, into lines of about these lengths.
_WRAPPED_LENGTHS = range(56, 76)
# No one keeps more than this in a script.
MOST_CHARACTERS = 1 << 16


def lists_as_table(text: str) -> str:
    """Named lists as columns and others as rows; any other text as it is."""
    if len(text) > MOST_CHARACTERS or not text.rstrip("; \r\n").endswith((")", "]", "}")):
        return text
    lists = list(_LIST.finditer(text))
    if not lists or not _BETWEEN.fullmatch(_LIST.sub("", text).strip()):
        return text
    if generator := _GENERATOR.search(text):
        raise InputError(f"A list is computed by {generator[0]}(…). Write out its numbers instead.")
    if len(lists) == 1 and (matrix := _matrix(lists[0]["numbers"])):
        return "\n".join(map("\t".join, matrix))
    rows = [re.findall(_NUMBER, each["numbers"]) for each in lists]
    if len(rows) == 1 and not lists[0]["name"]:
        return "\n".join(rows[0])
    if not all(each["name"] for each in lists):
        return "\n".join(map("\t".join, rows))
    if len(set(map(len, rows))) > 1:
        lengths = ", ".join(
            f"{each['name']} has {len(row)}" for each, row in zip(lists, rows, strict=True)
        )
        raise InputError(f"The lists differ in length: {lengths}.")
    header = [each["name"] for each in lists]
    return "\n".join(map("\t".join, [header, *zip(*rows, strict=True)]))


def _matrix(numbers: str) -> list[list[str]] | None:
    """The rows of a list that has a line for each, as in MATLAB; None if it is merely wrapped."""
    lines = numbers.strip().splitlines()
    rows = [row for line in lines if (row := re.findall(_NUMBER, line))]
    if len(rows) < 2 or len(rows[0]) < 2 or len(set(map(len, rows))) > 1:
        return None
    is_wrapped = lines[0].rstrip().endswith(",") or len(lines[0]) in _WRAPPED_LENGTHS
    return None if is_wrapped else rows

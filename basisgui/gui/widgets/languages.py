"""The languages in which a formula is copied, as they are offered to this user."""

import re

from PySide6.QtCore import QLocale

from basisgui.core.export.code import LANGUAGES

# Such a spreadsheet would read a pasted 0.114 as 114.
_TITLES_WITH_DECIMAL_COMMA = {"excel-semicolon": "Excel", "excel": "Excel, decimal point"}


def language_titles() -> dict[str, str]:
    """Return each language's title. Plain "Excel" has the decimal mark of the user's system."""
    titles = {name: language.title for name, language in LANGUAGES.items()}
    if QLocale().decimalPoint() != ",":
        return titles
    # The two change places, so that the one to take still comes first.
    other = {"excel": "excel-semicolon", "excel-semicolon": "excel"}
    titles |= _TITLES_WITH_DECIMAL_COMMA
    names = [other.get(name, name) for name in titles]
    return {name: titles[name] for name in names}


def advice_on_functions(formula: str) -> str:
    """Return what to do if the user's spreadsheet may know IF as WENN, or else an empty string.

    The names follow the spreadsheet's language, which need not be the system's.
    """
    names = sorted(set(re.findall(r"([A-Z]\w+)\(", formula)))
    if not names or QLocale().language() in (QLocale.Language.English, QLocale.Language.C):
        return ""
    return f"If your spreadsheet does not know {', '.join(names)}, export a workbook instead."

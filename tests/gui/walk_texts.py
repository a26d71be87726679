"""What the random walk types and pastes: for each box what suits it, and much that does not."""

import math

NUMBERS = ["0", "1", "-1", "0.5", "3", "pi/2", "1e-9", "1e12", "2, 3", "0,2", "", "a", "<b>&"]
FORMULAS = [
    *("xy", "xy/z", "x1 + x2*x6", "sin(3x)", "exp(x)", "abs(x)", "1/x", "7", "0", "log(x-y)"),
    *("tan(9x)", "x>y", "1e140x", "1e-200x", "sqrt(-x)", "sin(", "e^(300x)", ""),
]
MODELS = ["a*x/(b+x)", "a + b*exp(-x/c)", "1; x; 1/x", "a*x + b*y", "a*sin(b*x", "a"]
_BY_BOX = {
    "formula": FORMULAS + MODELS[:3] * 2,
    "model": MODELS,
    "terms": MODELS,
    "value at": ["0.5", "y = 2", "0 to 1 step 0.25", "0.2, 0.9", "1, 2, 3", "2024-03-01 11:00"],
    "fitted range": ["2 to 9", "0 to 1", "5 to 5", "x 1 to 3"],
    "largest error": ["1e-3", "1%", "0.5"],
    "through a point": ["1:2", "0.5:0.5:1", "0:0; 1:1"],
    "period": ["auto", "6", "1 year"],
    "Lines": ["2:5", "3:", ":4"],
    "Header": ["1", "2", "none"],
    "Skip": ["3", "2, 4", "none"],
    "Missing": ["1", "-9999", "none"],
}


def texts_for(box, chance):
    """Mostly what the box with that name is meant for."""
    if box in _BY_BOX and chance.random() < 0.8:
        return _BY_BOX[box]
    return NUMBERS


def any_table(chance):
    """More often than not, one that has enough in it to bring out a table's controls."""
    return chance.choice(_FULL_TABLES if chance.random() < 0.6 else _ODD_TABLES)


def _table(header, row, count):
    return "\n".join([header, *(",".join(map(str, row(i))) for i in range(count))]) + "\n"


def _scatter(i, seed=0):
    """A number from 0 to 1 that looks random."""
    return round((math.sin(12.9 * i + 78.2 * seed) * 43758.5) % 1, 3)


DECADES = _table("dose,rate", lambda i: (2**i, 10**i * (1 + _scatter(i)) + 900 * (i == 1)), 9)
GROUPS = _table(
    "load,<b>a&b,sd,gain,cell",
    lambda i: (i // 2, i + _scatter(i), 0.5, i * i + _scatter(i, 1), "AB"[i % 2]),
    24,
)
MATRIX = ",1,2,4\n0,5,6,7\n1,6,,8\n5,7,8,9\n"
_ODD_TABLES = [
    "x,y\n1,2\n",
    "x,y\n1,2\n1,3\n1,9\n",
    "x,y,z\n0,5,1\n2,5,2\n3,5,7\n",
    "x,y,z\n0,1,1\n2,5,2\n3,2,7\n9,4,1\n",
    "a,b,c,d\n5,2,30,4\n2,7,10,9\n3,1,0,2\n",
    "t,v\n2024-03-01 10:00,1\n2024-03-01 10:30,4\n2024-03-01 12:00,2\n",
    "t,v\n01/02/2024,1\n02/03/2024,4\n03/04/2024,2\n04/05/2024,3\n",
    "time,v\n01:10,1 mV\n01:20,2 mV\n01:30,0.003 V\n01:40,-9999\n",
    "x,y\n1800000000.001,1\n1800000000.002,1\n1800000000.004,1\n",
    "no numbers here",
]
_FULL_TABLES = [
    _table("Rig 4\n\nt,wave", lambda i: (i, round(math.sin(i) + _scatter(i) / 5, 3)), 40),
    DECADES,
    GROUPS,
    MATRIX,
    _table("T (C),T (F),z", lambda i: (i % 5, i // 5, i % 5 * (i // 5) + _scatter(i)), 25),
    _table(
        "p,q,r,yield", lambda i: (*(_scatter(i, k) for k in (1, 2, 3)), _scatter(i, 1) ** 2), 20
    ),
]

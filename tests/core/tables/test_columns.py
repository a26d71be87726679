"""Which columns are fitted, asked or unasked."""

import pytest

from basisgui.core.errors import InputError
from basisgui.core.tables.columns import choose_layout
from basisgui.core.tables.description import Description, Question
from basisgui.core.tables.layout import Columns, Matrix
from basisgui.core.tables.reader import read_pasted

PAIR = Columns(inputs=(0,), output=1)
AXES = Matrix(x_in_first_row=True, y_in_first_column=True)
ROUGH = ["5,7,6,8,5", "6,5,8,7,7", "8,6,5,5,6", "7,8,7,6,8"]
FRAME = ",0,1,2\n0,5,1,20\n1,3,2,70\n2,4,1,10\n3,9,7,40"
WIDE = "site,Time (s),T,t,err\nA,5,2,3,1\nB,7,4,1,2\nC,8,1,1,1"


def beside(labels):
    return "\n".join(f"{label},{row}" for label, row in zip(labels, ROUGH, strict=True))


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("1,5\n2,7\n3,4", PAIR),
        ("a,name,b\n1,p,5\n2,q,7", PAIR),
        ("5,1,2\n3,2,2\n4,1,1", Columns(inputs=(0, 1), output=2)),
        ("x,y,z\n0,1,2\n1,2,2\n2,1,1", Columns(inputs=(0, 1), output=2)),
        (",a,b\n0,1,2\n1,2,2\n2,1,1", Columns(inputs=(1,), output=2)),
        ("y,x\n1,5\n2,7", Columns(inputs=(1,), output=0)),
        ("level,day\n1,2024-03-01\n2,2024-03-02", Columns(inputs=(1,), output=0)),
        ("height,x,y\n5,1,2\n3,2,2\n4,1,1", Columns(inputs=(1, 2), output=0)),
        ("t,x\n5,1\n3,2", PAIR),
        ("t,v,sigma\n1,5,1\n2,7,2\n3,4,1", PAIR),
        ("x,y,xerr,y_err\n1,5,1,1\n2,7,2,1\n3,4,1,1", PAIR),
        ("load,error\n1,5\n2,7", PAIR),
        ("ID,a,b\n101,1,2\n102,2,2\n105,1,1", Columns(inputs=(1,), output=2)),
        (",a,b\n7,1,2\n0,2,2\n3,1,1", Columns(inputs=(1,), output=2)),
        (",Unnamed: 0,a,b\n0,0,1,2\n1,1,2,2\n2,2,1,1", Columns(inputs=(2,), output=3)),
        ("t,v,Row Number\n0,5,1\n1,7,2\n2,4,3", PAIR),
        ("a,b,Messung\n4,5,1\n1,7,2\n2,4,3\n2,6,4", PAIR),
        ("row,col,v\n0,0,2\n0,1,2\n1,0,1", Columns(inputs=(0, 1), output=2)),
        (FRAME, Columns(inputs=(1, 2), output=3)),
        ("1,2,4,7,9\n5,3,8,6,2", PAIR),
        ("NaN,1,2,3,4,5\n" + beside([1, 2, 4, 8]), AXES),
        ("\n".join(ROUGH), Matrix()),
        ("V1,V2,V3,V4,V5\n" + "\n".join(ROUGH), Matrix()),
        ("0,1,2,3,4\n10,11,12,13,14\n20,21,22,23,24\n30,31,32,33,34", Matrix()),
        (",V1,V2,V3,V4,V5\n" + beside([1, 2, 3, 4]), Matrix(y_in_first_column=True)),
        (",1,2,3,4,5\n" + beside([1, 2, 4, 8]), AXES),
        (",1,2,,4,5\n" + beside([1, 2, 4, 8]), AXES),
        ("y\\x,1,2,3,4,5\n" + beside([8, 4, 2, 1]), AXES),
        ("1,2,3,4,5\n" + beside([1, 2, 4, 8]), AXES),
        ("0,10,20,30,40,50\n" + beside([1, 2, 3, 4]), AXES),
    ],
)
def test_a_clear_table_needs_no_question(text, layout):
    assert choose_layout(read_pasted(text)) == layout


@pytest.mark.parametrize(
    "text",
    [
        WIDE.replace("err", "p"),
        "1,5,1,2\n2,3,2,2\n3,4,1,1",
        "year,a,b\n2001,1,2\n2002,2,2\n2003,1,1",
        "100,200,300,400,500\n" + "\n".join(ROUGH),
        "t,x,y\n0.5,1,2\n0.7,2,2\n0.8,4,1",
        "1,9,2,5\n4,2,7,3\n2,8,3,9\n7,1,5,4\n3,6,8,2",
        "10,20,30,40,50\n1,2,3,4,5\n2,4,6,8,10\n3,6,9,12,15",
        "p,q,r,s,u\n" + "\n".join(ROUGH),
        "t,ch1,ch2,ch3,ch4,ch5\n" + beside([5, 6, 7, 9]),
        beside([400, 410, 420, 430]),
        beside([5, 6, 7, 8]),
        "x,y,check\n1,2,\n2,3,\n4,4,1\n5,1,",
    ],
)
def test_an_unclear_table_is_asked_about_and_each_answer_settles_it(text):
    table = read_pasted(text)
    with pytest.raises(Question) as asked:
        choose_layout(table)
    layouts = {choose_layout(table, Description(**a)) for a in asked.value.answers.values()}
    assert len(layouts) == len(asked.value.answers) > 1


@pytest.mark.parametrize(
    ("choice", "layout"),
    [
        ({"inputs": ["2"], "output": "3"}, PAIR),
        ({"inputs": ["time"], "output": "T"}, PAIR),
        ({"inputs": ["t"], "output": "ERR"}, Columns(inputs=(2,), output=3)),
        ({"inputs": ["2", "3", "4"]}, Columns(inputs=(0, 1, 2), output=3)),
        ({"inputs": ["row"], "output": "T"}, Columns(inputs=(-1,), output=1)),
        ({"output": "2", "sigma": "5"}, Columns(inputs=(1, 2), output=0, sigma=3)),
    ],
)
def test_columns_go_by_name_or_by_number_in_the_file(choice, layout):
    assert choose_layout(read_pasted(WIDE), Description(**choice)) == layout


def test_a_counting_input_stays_when_the_third_column_is_sigma():
    table = read_pasted("0,0,1\n1,0,1\n2,3,2")
    assert choose_layout(table, Description(sigma=3)) == Columns(inputs=(0,), output=1, sigma=2)


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"output": "mass"}, "no column “mass”.*2 “Time \\(s\\)”"),
        ({"output": "6"}, "no column “6”"),
        ({"output": "site"}, "holds text such as “A”"),
        ({"inputs": ["2"]}, "Choose what to fit"),
        ({"inputs": ["2"], "output": "2"}, "chosen twice"),
    ],
)
def test_a_bad_choice_is_explained(choice, cause):
    with pytest.raises(InputError, match=cause):
        choose_layout(read_pasted(WIDE), Description(**choice))

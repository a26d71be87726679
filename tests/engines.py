"""Runs exported formulas in the real thing: Python, a C compiler and a spreadsheet."""

import csv
import subprocess

import numpy as np
import openpyxl

from tests.programs import program


def python_module(code):
    namespace = {}
    exec(compile(code.encode(), "exported", "exec"), namespace)
    return namespace


def run_c(folder, cases):
    """For each (code, points): f at the points. All are built as one program, for speed."""
    parts, calls = ["#include <stdio.h>"], []
    for number, (code, points) in enumerate(cases):
        parts += [f"#define f f{number}", code, "#undef f"]
        calls += [
            f'printf("%.17g ", f{number}({", ".join(map(repr, p))}));' for p in points.tolist()
        ]
        calls.append('puts("");')
    (folder / "main.c").write_text("\n".join([*parts, "int main(void) {", *calls, "}"]), "utf-8")
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    subprocess.run([program("gcc"), *flags, "main.c", "-o", "main", "-lm"], cwd=folder, check=True)
    lines = subprocess.check_output([folder / "main"], text=True).splitlines()
    return [np.array(line.split(), float) for line in lines]


def run_spreadsheet(folder, cases):
    """For each (formula, points): its values in Gnumeric, with the points in columns A and B."""
    book, row = openpyxl.Workbook(), 0
    for formula, points in cases:
        for point in points.tolist():
            row += 1
            filled_down = formula.strip().replace("A2", f"A{row}").replace("B2", f"B{row}")
            book.active.append([point[0], point[-1], filled_down])
    book.save(folder / "in.xlsx")
    raw = ["-T", "Gnumeric_stf:stf_assistant", "-O", "format=raw separator=,"]
    command = [program("ssconvert"), "--recalc", *raw, "in.xlsx", "out.txt"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    cells = [line[2] for line in csv.reader((folder / "out.txt").read_text().splitlines())]
    # An error, such as #NUM!, is read as NaN.
    values = [np.nan if cell.startswith("#") else float(cell) for cell in cells]
    return np.split(np.array(values), np.cumsum([len(points) for _, points in cases])[:-1])

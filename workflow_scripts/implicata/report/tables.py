"""Tables as TSV and LaTeX, in which text stays text and numbers stay numbers."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any, cast

from implicata.report import scripts

_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_LINES_OF_A_PAGE = 28
"""Of a table in LaTeX: with a long caption, they fit on A4 or US Letter at 12 points."""
_WAITING_FLOATS = 12
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After a row's \\, LaTeX would read a leading [ or * as an option.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {chr(control): " " for control in (*range(32), 127)}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
        "α": r"$\alpha$",
        "β": r"$\beta$",
        "Δ": r"$\Delta$",
        "ρ": r"$\rho$",
        "χ": r"$\chi$",
        "†": r"\textsuperscript{\dag}",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
    }
)


@dataclass(frozen=True)
class Cell:
    """A value that is shown in a way of its own. The TSV file has the value itself."""

    value: Any
    text: str
    strong: bool = False
    interval: tuple[float | None, float | None] | None = None
    """Gives the TSV file two more columns."""
    hint: str | None = None
    """Shown when the pointer rests on the cell."""
    link: str | None = None
    """The id of the part of the page that the text leads to."""
    form: Callable[[float | None], str] | None = None
    """For the interval's ends, if not `number`."""

    @property
    def interval_text(self) -> str:
        return interval_text(*self.interval or (None, None), self.form or number)


@dataclass(frozen=True)
class ReportTable:
    """Cells are text, numbers (floats are shown with two decimals), None or a `Cell`."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""
    note: str = ""
    model_labelled: bool = False
    """Adds a column that says so to the TSV file, which has no caption to carry the mark."""


def number(value: float | None, digits: int = 2) -> str:
    if _missing(value):
        return "undefined"
    whole = not isinstance(value, float) and isinstance(value, Integral)  # the second is slow
    shown = f"{value:,}" if whole else f"{value:z,.{digits}f}"
    return shown.replace("-", "−")


def precise(value: float | None, digits: int = 2) -> str:
    """For a quantity of any size: as `number`, but with two significant digits at least."""
    if value and abs(value) < 10 ** (1 - digits):
        return f"{value:#.2g}".replace("-", "−")
    return number(value, digits)


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def p_text(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else number(p, 3)


def p_phrase(p: float | None) -> str:
    text = p_text(p)
    return f"p < {text[1:]}" if text.startswith("<") else f"p = {text}"


def p_cell(p: float | None, strong: bool = False) -> Cell:
    return Cell(p, p_text(p), strong)


def estimate_cell(
    estimate: Any, strong: bool = False, form: Callable[[float | None], str] = number
) -> Cell:
    """A `stats.metrics.Estimate`, with its interval or the reason why it is undefined."""
    value, interval = estimate.value, (estimate.low, estimate.high)
    return Cell(value, form(value), strong, interval, estimate.undefined, form=form)


def score_cell(score: float | None, digits: int = 2) -> Cell:
    """Blank if there is none."""
    return Cell(score, "" if _missing(score) else precise(score, digits))


def interval_text(
    low: float | None, high: float | None, form: Callable[[float | None], str] = number
) -> str:
    return "" if low is None else f"[{form(low)}, {form(high)}]"


def write_tsv(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]], model_labelled: bool = False
) -> None:
    """Plain values, with an empty field for a missing one."""
    if model_labelled:
        columns, rows = [*columns, "model_labelled"], ([*row, True] for row in rows)
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(map(_field, columns))
        writer.writerows(map(_field, row) for row in rows)


def write_values(path: Path, table: ReportTable) -> None:
    """A TSV file of the values behind the cells, with columns for their intervals."""
    rows = _cells(table)
    wide = [any(row[at].interval for row in rows) for at in range(len(table.columns))]
    columns = [
        column + ending
        for column, has_interval in zip(table.columns, wide, strict=True)
        for ending in (("", " ci_low", " ci_high") if has_interval else ("",))
    ]
    values = (
        [
            value
            for cell, has_interval in zip(row, wide, strict=True)
            for value in (cell.value, *(cell.interval or (None, None)))[: 3 if has_interval else 1]
        ]
        for row in rows
    )
    write_tsv(path, columns, values, table.model_labelled)


def latex(table: ReportTable, name: str) -> str:
    """Its label is `tab:<name>`, and no two of a report's tables share a name."""

    def shown(cell: Cell) -> str:
        text = _typeset(cell.text)
        text = rf"\textbf{{{text}}}" if cell.strong else text
        if interval := latex_text(cell.interval_text):
            return (
                rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}\\\scriptsize {interval}\end{{tabular}}"
            )
        return text

    rows, floats = _cells(table), []
    align = "".join("r" if numeric else "l" for numeric in _numeric(table, rows))
    caption = _typeset(f"{table.caption} {table.note}".strip())
    # A float cannot break, so a long table goes on in further ones, under the same number.
    size = _LINES_OF_A_PAGE // (2 if any(cell.interval for row in rows for cell in row) else 1)
    for piece, start in enumerate(range(0, len(rows) or 1, size)):
        floats += [r"\clearpage"] * (piece % _WAITING_FLOATS == _WAITING_FLOATS - 1)
        floats += [
            r"\begin{table*}",
            r"\centering",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{align}}}",
            r"\toprule",
            " & ".join(map(_typeset, table.columns)) + r" \\",
            r"\midrule",
            *(" & ".join(map(shown, row)) + r" \\" for row in rows[start : start + size]),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\addtocounter{table}{-1}\caption[]{Continued.}"
            if piece
            else f"\\caption{{{caption}}}\n\\label{{tab:{name}}}",
            "\\end{table*}\n",
        ]
    body = "\n".join(floats)
    needs = r"% Needs \usepackage{booktabs,graphicx}"
    if fonts := dict.fromkeys(re.findall(r"\\fontspec[^{]*{(.+?)}", body)):
        needs += rf", XeLaTeX, \usepackage{{fontspec}} and the font {' and '.join(fonts)}"
    elif re.search("[«»‹›„‚ðþÐÞąęįųĄĘĮŲđĐŋŊ]", body):
        needs += r" and \usepackage[T1]{fontenc}"
    return f"{needs}\n{body}"


def _typeset(text: str) -> str:
    """As `latex_text`, with a font for each run of another script. A lone ρ is a symbol."""

    def in_font(run: Any) -> str:
        if len(run[0]) == 1 and ord(run[0]) in _LATEX:
            return latex_text(run[0])
        name, script = scripts.font(run[0]), scripts.script(run[0])
        inner = "".join(one if one.isalpha() else latex_text(one) for one in run[0])
        if script in ("Hebrew", "Arabic"):
            inner = rf"\TeXXeTstate=1 \beginR {inner}\endR"
        shaped = f"[Script={script}]" * (script in ("Hebrew", "Arabic") or name.endswith(script))
        # Without the count, a letter that the font lacks would be dropped in silence.
        return rf"{{\fontspec{shaped}{{{name}}}\tracinglostchars=3 {inner}}}"

    runs = [*map(in_font, scripts.RUN.finditer(text)), ""]
    return "".join(latex_text(a) + b for a, b in zip(scripts.RUN.split(text), runs, strict=True))


def as_cell(value: Any) -> Cell:
    if isinstance(value, Cell):
        return value
    if _missing(value):
        return Cell(None, "")
    if isinstance(value, bool):
        return Cell(value, _field(value))
    return Cell(value, number(cast(float, value)) if isinstance(value, Real) else str(value))


def _cells(table: ReportTable) -> list[list[Cell]]:
    return [list(map(as_cell, row)) for row in table.rows]


def _numeric(table: ReportTable, rows: list[list[Cell]]) -> list[bool]:
    return [
        not any(isinstance(row[at].value, str | bool) for row in rows)
        for at in range(len(table.columns))
    ]


def _missing(value: Any) -> bool:
    return value is None or value != value


def _field(value: Any) -> Any:
    if type(value) in (float, int):  # most of them
        return value if value == value else ""
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if _missing(value) else value


def guarded(text: str) -> str:
    """A spreadsheet would run some texts as formulas; an apostrophe makes them text."""
    formula = text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if formula and not _PLAIN_NUMBER.fullmatch(text) else text


def latex_text(text: str) -> str:
    return text.translate(_LATEX)

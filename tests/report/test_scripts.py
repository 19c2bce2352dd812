"""Figures and LaTeX tables of text in other scripts."""

import shutil
import subprocess
import warnings

import pytest
from matplotlib import font_manager

from implicata.report.figures import find_fonts, subplots
from implicata.report.sections import Exhibits
from implicata.report.tables import ReportTable, latex

TEXTS = ["Bäckerin", "Tiếng Việt", "το βιβλίο", "начал роман", "את הרומן.", "بدأ الكاتب؟"]
CJK = ["小说，很好。", "小説を始めた", "소설을 시작했다"]


def labelled(texts):
    figure, axes = subplots()
    axes.barh(texts, range(len(texts)))
    return figure


def test_a_caption_names_the_font_that_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    assert "boxes" not in Exhibits(tmp_path).figure("f", labelled(TEXTS), "Caption.")
    html = Exhibits(tmp_path).figure("g", labelled(["Roman", "小说"]), "Caption.")
    assert "No installed font has 小说, so the figure shows boxes. Install Noto Sans CJK SC" in html


def test_an_installed_font_is_used(tmp_path):
    if not any("CJK" in file for file in font_manager.findSystemFonts()):
        pytest.skip("needs Noto Sans CJK")
    figure = labelled(TEXTS + CJK)
    assert not find_fonts(figure)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        figure.savefig(tmp_path / "f.png")


def test_a_latex_table_names_its_engine_and_fonts():
    def needs(*texts):
        return latex(ReportTable(["ρ"], [[text] for text in texts]), "t").splitlines()[0]

    assert needs("Bäckerin") == r"% Needs \usepackage{booktabs,graphicx}"
    assert needs("β", "α = 0.05", "Δ") == needs("Bäckerin")
    assert needs("„Öl“").endswith(r"\usepackage[T1]{fontenc}")
    assert needs("роман", "を").endswith(
        r"XeLaTeX, \usepackage{fontspec} and the font DejaVu Sans and Noto Sans CJK JP"
    )


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX and DejaVu Sans")
def test_xelatex_sets_every_letter_and_runs_no_command_of_the_text(tmp_path):
    table = latex(ReportTable(["a"], [[text] for text in [*TEXTS, r"את \ % } ספר"]]), "t")
    assert r"\beginR את הרומן.\endR" in table
    head = r"\documentclass{article}\usepackage{booktabs,graphicx,fontspec}\tracinglostchars=3"
    (tmp_path / "t.tex").write_text(f"{head}\\begin{{document}}\n{table}\\end{{document}}")
    subprocess.run(["xelatex", "-halt-on-error", "-no-pdf", "t.tex"], cwd=tmp_path, check=True)

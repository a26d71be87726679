"""The report of one fit: a PDF of one or two pages, from which the fit can be reproduced."""

import html
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, QUrl
from PySide6.QtGui import (
    QImage,
    QPageSize,
    QPainter,
    QTextDocument,
)

from basisgui.core.errors import InputError
from basisgui.core.export.code import equation
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.study.command import samples_command
from basisgui.core.study.csv_tables import as_csv
from basisgui.core.study.summary import Summary
from basisgui.core.text import counted, shortest
from basisgui.gui.documents.devices import (
    open_buffer,
    pdf_device,
    save_buffer,
)
from basisgui.gui.documents.page_breaks import blocks_of, break_first_page, top_of
from basisgui.gui.documents.report_plots import fit_plots
from basisgui.gui.documents.report_text import (
    LONGEST_TEXT,
    TABLE_SIZE,
    html_command,
    html_table,
    html_text,
    sample_rows,
    weight_rows,
)
from basisgui.gui.pages.details.residual_plots import residual_plots
from basisgui.gui.plots.canvas import Canvas, font
from basisgui.gui.plots.drawing import draw
from basisgui.gui.plots.flat.scene import PlotScene
from basisgui.gui.plots.layers import ColourBar
from basisgui.gui.plots.pictures import Picture
from basisgui.gui.plots.surfaces.surface import painted_quads
from basisgui.gui.plots.view_state import PlotStyle
from basisgui.gui.theme import LIGHT

_MOST_PAGES = 2
# Lengths are in dots, at this many to the inch. The text area fits Letter paper too.
_RESOLUTION = 120
_MARGIN, _TOP, _HEIGHT = 70, 60, 1220
_TEXT_SIZE, _SMALL_SIZE = 13, 9
_BAR_WIDTH = 64
_MESH_POINTS = 42
# Longer tables of samples are not printed; and longer ones still are not attached.
_PRINTED_SAMPLES, _ATTACHED_SAMPLES = 150, 100_000
# Where the weights do not all fit, this many are printed.
_FEW_WEIGHTS = 16
# No equation or table that is longer than this could fit, so it is not worth laying out.
_LONGEST_EQUATION, _MOST_WEIGHTS = 40_000, 300
# A page ends only between paragraphs, so a long equation is cut into several.
_LONGEST_PARAGRAPH = 1500
_MANY_TERMS = 50
_SAMPLES_FILE = "samples.csv"
_SYMBOL_FOR_IMAGE = "\ufffc"
_STYLE = """
    h1 { font-size: 22px; margin: 0; }
    h2 { font-size: 14px; margin-top: 14px; margin-bottom: 3px; }
    p { margin: 0 0 3px 0; }
    table { margin-bottom: 8px; }
    th { font-weight: normal; color: #5b6472; }
    .muted { color: #5b6472; }
"""


@dataclass(frozen=True)
class _Detail:
    """How much is printed."""

    samples: bool = False
    weights: int = _MOST_WEIGHTS
    equation_size: int | None = TABLE_SIZE


# From the fullest, of which the first that fits is taken.
_DETAILS = [
    _Detail(samples=True),
    _Detail(),
    _Detail(weights=_FEW_WEIGHTS),
    _Detail(weights=_FEW_WEIGHTS, equation_size=_SMALL_SIZE),
    _Detail(equation_size=None),
    _Detail(weights=_FEW_WEIGHTS, equation_size=None),
]


@dataclass(frozen=True)
class PdfReport:
    """All that is slow to compute. A worker can make it, but only the GUI thread can draw it."""

    summary: Summary
    facts: str
    weights: list[list[str]]
    equation: list[str]
    # Each row of plots, with its height.
    plots: list[tuple[Sequence[Picture], int]]
    attachments: dict[str, str]

    @classmethod
    def of(cls, summary: Summary) -> "PdfReport":
        fit = summary.fit
        plots = fit_plots(summary.scored, ink=0)
        has_noise = not fit.dataset.observations.exact
        if has_noise and (diagnostics := residual_plots(summary.diagnostics, ink=0)):
            plots.append((diagnostics, 170))
        attachments = {"fit.py": fit.export("python")}
        if fit.dataset.observations.truth is None and fit.samples.count <= _ATTACHED_SAMPLES:
            attachments[_SAMPLES_FILE] = "".join(as_csv(sample_rows(fit)))
        try:
            lines = equation(fit.model, fit.samples, tolerance=_tolerance(fit))
        except InputError:
            lines = []
        rows = (
            f"<tr><td class=muted width=125>{title}</td><td>{html_text(text)}</td></tr>"
            for title, text in summary.facts
        )
        return cls(
            summary=summary,
            facts=f"<table cellspacing=0 cellpadding=1>{''.join(rows)}</table>",
            weights=weight_rows(fit),
            equation=lines if sum(map(len, lines)) <= _LONGEST_EQUATION else [],
            plots=plots,
            attachments=attachments,
        )

    def drawn_for(self, path: Path) -> Callable[[], None]:
        """Draw the report, and return the job of saving it."""
        buffer = open_buffer()
        writer = pdf_device(buffer, QPageSize(QPageSize.PageSizeId.A4), _RESOLUTION)
        writer.setTitle(self.summary.title)
        for name, text in self.attachments.items():
            writer.addFileAttachment(name, text.encode(), "text/plain")

        size = QSizeF(writer.width() - 2 * _MARGIN, _HEIGHT)
        for detail in _DETAILS:
            document = self._document(detail, size)
            if document.pageCount() <= _MOST_PAGES:
                break
        with QPainter(writer) as painter:
            for page in range(document.pageCount()):
                if page:
                    writer.newPage()
                self._paint(Canvas(painter, LIGHT, vector=True), document, page)
        return save_buffer(buffer, path)

    def _document(self, detail: _Detail, size: QSizeF) -> QTextDocument:
        document = QTextDocument(documentMargin=0, useDesignMetrics=True)
        plain = font(_TEXT_SIZE)
        # With ligatures, a command that is copied from the page would have "ﬁ" for "fi".
        plain.setStyleStrategy(plain.StyleStrategy.PreferNoShaping)
        document.setDefaultFont(plain)
        document.setDefaultStyleSheet(_STYLE)
        blank = QImage(1, 1, QImage.Format.Format_RGB32)
        blank.fill("white")
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("blank"), blank)
        document.setHtml("".join(self._sections(detail)))
        document.setPageSize(size)
        break_first_page(document)
        return document

    def _sections(self, detail: _Detail) -> Iterator[str]:
        summary, fit = self.summary, self.summary.fit
        yield f"<h1>{html_text(summary.title, longest=150)}</h1>"
        yield f"<p class=muted>Fit report · {summary.origin}</p><hr>{self.facts}"

        # A short equation belongs with the facts; a long one would push the plots off the page.
        is_short = sum(map(len, self.equation)) <= LONGEST_TEXT
        if is_short:
            yield from self._equation(_TEXT_SIZE)
        for _, height in self.plots:
            yield f"<p style='margin-top: 8px'><img src=blank width=1 height={height}></p>"
        if not is_short:
            yield from self._equation(detail.equation_size)

        headings, *rows = self.weights
        yield "<h2>Weights</h2>"
        yield html_table(headings, rows[: detail.weights], blocks=1 if len(rows) <= 12 else 2)
        if fit.terms > detail.weights:
            yield f"<p>And {fit.terms - detail.weights:,} more, which are in fit.py.</p>"
        if fit.scaling:
            yield f"<p class=muted>Here {html_text(fit.scaling)}.</p>"

        yield "<h2>To fit again</h2>"
        if summary.command:
            yield f"<p>{html_command(summary.command)}</p>"
        attached = "The model is attached to this PDF as fit.py."
        if _SAMPLES_FILE in self.attachments:
            command = html_command(samples_command(_SAMPLES_FILE, summary.fitting, fit))
            attached += f" The samples are too, and this command fits them:<br>{command}"
        yield f"<p class=muted>{attached}</p>"

        is_printed = detail.samples and fit.samples.count <= _PRINTED_SAMPLES
        if is_printed and _SAMPLES_FILE in self.attachments:
            yield f"<h2>The {counted(fit.samples.count, 'fitted sample')}</h2>"
            headings, *rows = (
                [cell if isinstance(cell, str) else shortest(cell) for cell in row]
                for row in sample_rows(fit)
            )
            yield html_table(headings, rows, blocks=max(8 // len(headings), 1))

    def _equation(self, size: int | None) -> Iterator[str]:
        yield "<h2>Equation</h2>"
        if size is None or not self.equation:
            yield "<p>It is too long for these pages; the attached fit.py has it in full.</p>"
        for line in self.equation if size else ():
            # A line is to break before a sign, and not inside a number such as 1e-05.
            joined = html.escape(line).replace(" - ", " −\xa0").replace(" + ", " +\xa0")
            joined = joined.replace("-", "−")
            for part in textwrap.wrap(joined, _LONGEST_PARAGRAPH, break_long_words=False):
                yield f"<p style='font-size: {size}px; margin: 0'>{part}</p>"
        yield f"<p class=muted>Here {html_text(self.summary.symbols)}.</p>"

    def _paint(self, canvas: Canvas, document: QTextDocument, page: int) -> None:
        size = document.pageSize()
        area = QRectF(0, page * size.height(), size.width(), size.height())
        with canvas.saved():
            canvas.painter.translate(_MARGIN, _TOP - area.top())
            # What only touches the page's edge belongs to the other page.
            document.drawContents(canvas.painter, area.adjusted(0, 0.5, 0, -0.5))
            # A blank image keeps the place of each row of plots.
            images = (each for each in blocks_of(document) if each.text() == _SYMBOL_FOR_IMAGE)
            for top, (pictures, height) in zip(map(top_of, images), self.plots, strict=True):
                if area.top() <= top + height / 2 < area.bottom():
                    _draw_row(canvas, QRectF(0, top, size.width(), height), pictures)
            canvas.use_font()
            footer = f"{self.summary.origin} · page {page + 1} of {document.pageCount()}"
            canvas.text(size.width(), area.bottom() + 22, footer, align="right")


def _draw_row(canvas: Canvas, rect: QRectF, pictures: Sequence[Picture]) -> None:
    bars = sum(isinstance(picture, ColourBar) for picture in pictures)
    plot_width = (rect.width() - bars * _BAR_WIDTH) / (len(pictures) - bars)
    left = rect.left()
    style, scene = PlotStyle(), PlotScene()
    for picture in pictures:
        width = _BAR_WIDTH if isinstance(picture, ColourBar) else plot_width
        cell = QRectF(left, rect.top(), width, rect.height())
        left += width
        draw(canvas, cell, picture, style, scene=scene, paint_mesh=painted_quads(_MESH_POINTS))


def _tolerance(fit: Fit) -> float:
    """Return how far the printed equation may stray. A long one has no room for idle digits."""
    return 1e-4 * fit.rmse if fit.terms > _MANY_TERMS else 0.0

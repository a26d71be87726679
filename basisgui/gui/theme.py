"""The colours of the window and of its plots, light and dark."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtGui import QColor, QFontInfo, QGuiApplication, QPalette

# A card's colour by its number, or one of the theme's own.
Ink = int | Literal["text", "muted", "accent", "warning"]


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    field: str
    border: str
    grid: str
    text: str
    muted: str
    accent: str
    tint: str
    warning: str
    error: str
    cards: tuple[str, ...]
    # pyqtgraph's name for a diverging colour map whose middle is about the colour of the paper.
    error_map: str

    def colour(self, ink: Ink, opacity: float = 1.0) -> QColor:
        colour = QColor(self.cards[ink] if isinstance(ink, int) else getattr(self, ink))
        colour.setAlphaF(opacity)
        return colour

    def palette(self) -> QPalette:
        role = QPalette.ColorRole
        # Fusion lightens a dark button a good deal.
        button = QColor(self.field if self == LIGHT else self.window)
        palette = QPalette(button, QColor(self.window))
        inks = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
        colours = [
            (self.window, (role.Window,)),
            (self.field, (role.Base,)),
            (self.paper, (role.ToolTipBase, role.HighlightedText)),
            (self.text, inks),
            (self.muted, (role.PlaceholderText,)),
            (self.accent, (role.Highlight, role.Accent, role.Link)),
        ]
        for colour, roles in colours:
            for each in roles:
                palette.setColor(each, QColor(colour))
        for each in inks:
            palette.setColor(QPalette.ColorGroup.Disabled, each, self.colour("muted", 0.6))
        return palette

    def style_sheet(self, magnified: float = 1) -> str:
        """With the text of cards, tabs and the formula `magnified` so many times."""
        sheet = _STYLE.format(**vars(self))
        for ink, colour in enumerate(self.cards):
            sheet += f'#number[ink="{ink}"] {{ background: {colour}; }}'
        if magnified != 1:
            sheet += _LARGE_TEXT.format(*(round(magnified * size) for size in (12, 11)))
        else:
            # Unless its size is stated, a list may keep its large text after a presentation.
            usual = QFontInfo(QGuiApplication.font()).pixelSize()
            sheet += f"#card QComboBox {{ font-size: {usual}px; }}"
        return sheet


LIGHT = Theme(
    window="#f3f4f7",
    paper="#ffffff",
    field="#ffffff",
    border="#d5d9e0",
    grid="#eceef2",
    text="#1d2330",
    muted="#636c7c",
    accent="#2563d9",
    tint="#e5edfc",
    warning="#9a5b00",
    error="#c62828",
    cards=("#2563d9", "#e26a00", "#12936a", "#c43a8f", "#7a55d6", "#0e93b5", "#96790a", "#d13b3b"),
    error_map="CET-D1A",
)
DARK = Theme(
    window="#23262d",
    paper="#17191e",
    field="#30343e",
    border="#3b404b",
    grid="#292c34",
    text="#e4e7ee",
    muted="#99a1b1",
    accent="#6ea3ff",
    tint="#26344f",
    warning="#f0b35a",
    error="#ff7b72",
    cards=("#6ea3ff", "#ff9f4a", "#45cfa0", "#f27dc3", "#b39aff", "#4cc9e8", "#d9c04a", "#ff7b72"),
    error_map="CET-D4",
)

_STYLE = """
#paper, #card {{ background: {paper}; }}
#card {{ border: 1px solid {border}; border-radius: 6px; }}
#card[tone="accent"] {{ border-color: {accent}; }}
#card[tone="muted"] {{ border-color: transparent; }}
#popup {{ background: {window}; border: 1px solid {muted}; }}
#options {{ color: {accent}; }}
#fold, #fold:checked {{ color: {muted}; background: none; padding: 3px 0; }}
#fold:hover {{ color: {accent}; }}
#notice {{ background: {tint}; border-radius: 6px; padding: 7px; }}
#banner {{ background: {tint}; border: 1px solid {accent}; border-radius: 6px; }}
QCheckBox::indicator:unchecked {{ background: {field}; border: 1px solid {muted};
    border-radius: 2px; }}
#formula {{ font-size: 16px; padding: 4px 6px; border: 1px solid {border}; border-radius: 6px;
    background: {paper}; }}
#formula:focus {{ border-color: {accent}; }}
#number {{ color: {paper}; border-radius: 8px; font-weight: 600; }}
#score, #heading {{ font-weight: 600; }}
#section {{ color: {muted}; font-size: 11px; font-weight: 600; padding-top: 6px; }}
QLabel[tone="muted"] {{ color: {muted}; }}
QLabel[tone="warning"] {{ color: {warning}; }}
QLabel[tone="accent"] {{ color: {accent}; }}
QLabel[tone="error"], QLineEdit[tone="error"] {{ color: {error}; }}
QLabel[small="true"] {{ font-size: 11px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 6px; }}
QToolButton[framed="true"] {{ border-color: {border}; background: {paper}; padding: 4px 9px; }}
QToolButton:hover {{ background: {tint}; }}
QToolButton:checked {{ background: {tint}; color: {accent}; }}
QToolButton:focus {{ border-color: {accent}; }}
QToolButton::menu-indicator {{ image: none; }}
QTabBar::tab {{ padding: 6px 11px; border-bottom: 2px solid transparent; color: {muted}; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent}; }}
QTabBar::tab:focus {{ background: {tint}; }}
#card QToolButton {{ padding: 2px 3px; }}
#card #options {{ padding: 0 -4px; }}
#card QToolButton[framed="true"] {{ padding: 2px 8px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar::handle {{ background: {border}; border-radius: 3px; margin: 2px; min-width: 24px;
    min-height: 24px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QStatusBar QToolButton {{ padding: 0 6px; }}
QHeaderView {{ background: {paper}; }}
QTableView, QPlainTextEdit {{ border: none; background: {paper}; }}
QAbstractScrollArea::corner {{ background: {paper}; border: none; }}
QHeaderView::section {{ background: {paper}; color: {muted}; padding: 3px 8px; border: none;
    border-bottom: 1px solid {border}; }}
QTableCornerButton::section {{ background: {paper}; border: none; }}
QSplitter::handle {{ background: {border}; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ background: {paper}; color: {text}; border: 1px solid {border}; padding: 4px; }}
"""
_LARGE_TEXT = """
#card, #card QWidget, QTabBar, #readout {{ font-size: {0}px; }}
#card QLabel[small="true"] {{ font-size: {1}px; }}
#formula {{ font-size: 22px; padding: 0 6px; }}
"""

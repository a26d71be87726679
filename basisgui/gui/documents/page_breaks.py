"""Finds where a text document's blocks stand, and ends its first page at a good place."""

from collections.abc import Iterator

from PySide6.QtGui import (
    QTextBlock,
    QTextCursor,
    QTextDocument,
)

# A heading needs this much of the page under it, in dots.
_ROOM_FOR_HEADING = 70


def break_first_page(document: QTextDocument) -> None:
    """Start the second page before whatever should not run over from the first."""
    if document.pageCount() == 1:
        return
    page_height = document.pageSize().height()
    outside_tables = [
        block
        for block in blocks_of(document)
        if block.text() and QTextCursor(block).currentTable() is None
    ]
    *_, last_heading = (block for block in outside_tables if block.blockFormat().headingLevel())
    for block in outside_tables:
        style, layout = block.blockFormat(), block.layout()
        # Qt writes a paragraph that runs over onto both pages, so a copy would have it twice.
        height = layout.lineAt(layout.lineCount() - 1).rect().bottom() - layout.lineAt(0).y()
        if style.headingLevel():
            height = page_height if block == last_heading else _ROOM_FOR_HEADING
        start = document.documentLayout().blockBoundingRect(block).top()
        if start < page_height < top_of(block) + height:
            style.setPageBreakPolicy(style.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(style)
            return


def blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def top_of(block: QTextBlock) -> float:
    """Return how far down the document the first line of a block starts."""
    top = block.document().documentLayout().blockBoundingRect(block).top()
    return top + block.layout().lineAt(0).y()

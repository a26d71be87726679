"""Reads a plot as a person does: from the words painted on it, and the colours beside them."""

import re
from typing import NamedTuple

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF, QPainter

from tests.gui.user import pixels

# The first three cards' colours, and the ends of the map of values.
BLUE, ORANGE, GREEN = (37, 99, 217), (226, 106, 0), (18, 147, 106)
PURPLE, YELLOW = (68, 1, 84), (253, 231, 37)
_EXPONENTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


class Label(NamedTuple):
    text: str
    box: QRectF

    @property
    def x(self):
        return self.box.center().x()

    @property
    def y(self):
        return self.box.center().y()

    @property
    def number(self):
        """The value that the text spells, or None."""
        if re.fullmatch(r"−?[\d.]+", self.text):
            return float(self.text.replace("−", "-"))
        if re.fullmatch(r"10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", self.text):
            return 10.0 ** int(self.text[2:].translate(_EXPONENTS))
        return None


class Ruler:
    """Turns values into pixels and back, knowing only where an axis's tick labels stand."""

    def __init__(self, labels, coordinate, log=False):
        # On a log axis, 0 stands apart from the scale.
        labels = [label for label in labels if label.number or not log]
        assert len(labels) >= 2, "an axis needs two labels"
        self._warp = np.log10 if log else np.asarray
        values = self._warp([label.number for label in labels])
        places = np.array([getattr(label, coordinate) for label in labels])
        self.slope, self._offset = np.polyfit(values, places, 1)
        assert self.slope * values + self._offset == pytest.approx(places, abs=3)

    def pixel(self, value):
        return round(float(self.slope * self._warp(value) + self._offset))

    def value(self, pixel):
        return (pixel - self._offset) / self.slope


class Painted:
    """The pixels of one plot, and each label that shows in them."""

    def __init__(self, view):
        # A change of size makes the view paint afresh.
        size = view.size()
        view.resize(size + QSize(1, 0))
        view.grab()
        view.resize(size)
        labels = []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(QPainter, "drawText", _recording(QPainter.drawText, labels))
            self.rgb = pixels(view)
        self.labels = [label for label in labels if self._shows(label)]
        self.numbers = [label for label in self.labels if label.number is not None]

    def label(self, text):
        found = [label for label in self.labels if label.text == text]
        assert found, f"{text!r} is not among {[label.text for label in self.labels]}"
        return found[0]

    def x_axis(self, log=False):
        lowest = max(label.y for label in self.numbers)
        return Ruler([label for label in self.numbers if label.y > lowest - 1], "x", log)

    def y_axis(self, log=False):
        edge = min(label.box.right() for label in self.numbers)
        return Ruler([label for label in self.numbers if label.box.right() < edge + 3], "y", log)

    def has(self, colour, x, y, reach=2):
        """Whether a pixel within `reach` of (x, y) has nearly that colour."""
        x, y = round(x), round(y)
        patch = self.rgb[y - reach : y + reach + 1, x - reach : x + reach + 1]
        return np.abs(patch - colour).max(axis=-1).min() < 60

    def value_of(self, colour):
        """The value that this colour bar gives to a colour."""
        strip = self.rgb[:, round(min(label.box.left() for label in self.numbers)) - 9]
        distances = np.abs(strip - colour).sum(axis=1)
        assert distances.min() < 12, "the colour is not on the bar"
        return Ruler(self.numbers, "y").value(distances.argmin())

    def _shows(self, label):
        box = label.box.toAlignedRect()
        patch = self.rgb[max(box.top(), 0) : box.bottom() + 1, max(box.left(), 0) : box.right() + 1]
        return patch.size > 0 and np.ptp(patch.sum(axis=-1)) > 100


def _recording(draw_text, labels):
    def record(painter, place, *rest):
        *flags, text = rest
        metrics = QFontMetricsF(painter.font())
        start = place
        if flags:
            line = metrics.boundingRect(place, int(flags[0]), text)
            start = QPointF(line.left(), line.top() + metrics.ascent())
        height = metrics.capHeight()
        box = QRectF(start.x(), start.y() - height, metrics.horizontalAdvance(text), height)
        labels.append(Label(text, painter.deviceTransform().mapRect(box)))
        draw_text(painter, place, *rest)

    return record

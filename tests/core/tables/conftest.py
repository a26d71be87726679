import numpy as np
import pytest

from basisgui.core.data.dataset import split
from basisgui.core.tables.description import Description, Question
from basisgui.core.tables.opening import open_table


class File:
    """A file on disk, opened as the product opens it."""

    def __init__(self, path):
        self.path = path

    def open(self, **options):
        return open_table(self.path, Description(**options))

    def samples(self, **options):
        """The fitted samples: a list for each input, and one of the output."""
        source = self.open(**options)
        points = split(source.observe(), 1, source.excluded).fitted.rows(slice(None))
        return [x.tolist() for x in (*points.coordinates, points.values)]

    def weights(self, **options):
        """The constant and the slopes, by numpy's least squares."""
        *inputs, values = self.samples(**options)
        return np.linalg.lstsq(np.column_stack([np.ones(len(values)), *inputs]), values)[0].tolist()

    def names(self, **options):
        seen = self.open(**options).observe()
        return [*seen.input_names, seen.output_name]

    def notes(self, **options):
        return " ".join(self.open(**options).observe().notes)

    def question(self, **options):
        with pytest.raises(Question) as asked:
            self.open(**options)
        return asked.value


@pytest.fixture
def file(tmp_path):
    """Writes a text, in which " / " ends a line; or has `content` write to the path."""

    def write(content, name="data.txt"):
        path = tmp_path / name
        if callable(content):
            content(path)
        else:
            path.write_bytes(content.replace(" / ", "\n").encode())
        return File(path)

    return write

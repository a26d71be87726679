"""The options that choose which of a table's samples are fitted."""

from argparse import Namespace

from basisgui.cli.options import flag, given
from basisgui.core.errors import InputError
from basisgui.core.readout.points import read_limits
from basisgui.core.study.fitting import Fitting
from basisgui.core.tables.groups import read_group
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.phrases import read_lines
from basisgui.core.tables.table_source import TableSource


def with_chosen_samples(fitting: Fitting, arguments: Namespace) -> Fitting:
    """Return the experiment under --group, --exclude, --within and --hold-last."""
    options = given(arguments, "group", "exclude", "within", "hold_last")
    if not options:
        return fitting
    source = fitting.source
    if not isinstance(source, TableSource):
        raise InputError(f"{flag(next(iter(options)))} goes with --data.")

    if arguments.group is not None:
        if not isinstance(source.layout, Columns):
            raise InputError("--group goes with a table of columns.")
        group = read_group(arguments.group, source.table.groups)
        source = source.with_layout(source.layout.but(group=group))
    observations = source.observe()

    if arguments.exclude is not None:
        numbers, count = read_lines(arguments.exclude), observations.samples.count
        if not all(1 <= number <= count for number in numbers):
            raise InputError(f"--exclude takes numbers of samples, from 1 to {count:,}.")
        source = source.but(excluded=sorted({*source.excluded, *(n - 1 for n in numbers)}))

    for name, low, high in read_limits(arguments.within or (), observations):
        fitting = fitting.limited(name, (low, high))
    return fitting.but(source=source, **given(arguments, "hold_last"))

"""The sizes beyond which input is refused."""

from basisgui.core.errors import InputError

MAX_SAMPLES = 10_000_000
MAX_TERMS = 2_500
# Of a formula, and of anything that the window shows.
MAX_INPUTS = 20
MAX_PARAMETERS = 50
MAX_FILE_BYTES = 1_000_000_000
# A spreadsheet has 16,384.
MAX_COLUMNS = 20_000
MAX_FORMULA_LENGTH = 2_000
# Of a list of typed terms, all together.
MAX_TERMS_LENGTH = 200_000
MAX_FORMULA_DEPTH = 100
# Squares of larger values, summed over the samples, overflow float64.
MAX_MAGNITUDE = 1e150


def check_sample_count(count: int) -> None:
    if count > MAX_SAMPLES:
        raise InputError(f"{count:,} samples is more than the limit of {MAX_SAMPLES:,}.")


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES / 1e9:g} GB.")

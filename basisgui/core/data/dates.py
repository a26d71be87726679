"""Dates as numbers: days since 1899-12-30, the serial numbers of spreadsheets."""

from datetime import UTC, datetime, timedelta

from basisgui.core.text import shortest

EPOCH = datetime(1899, 12, 30)
DAY = timedelta(days=1)


def date_text(days: float) -> str:
    """ISO 8601, with as much of the time as is not zero; the bare number beyond the calendar."""
    try:
        moment = EPOCH + timedelta(milliseconds=round(days * 86_400_000))
    except (OverflowError, ValueError):
        return shortest(days)
    text = moment.isoformat(" ", "milliseconds").removesuffix(".000")
    return text.removesuffix(":00").removesuffix(" 00:00")


def serial(moment: datetime) -> float:
    """A moment with a time zone is counted in UTC."""
    return (moment - (EPOCH.replace(tzinfo=UTC) if moment.tzinfo else EPOCH)) / DAY

"""Dates in a catalogue. They are all counted in UTC, so that a build is the same everywhere."""

from datetime import UTC, date, datetime


def today() -> date:
    return datetime.now(UTC).date()


def timestamp(moment: datetime | None = None) -> str:
    """`moment`, or now, as a `testedAt`."""
    return (moment or datetime.now(UTC)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def moment_of(text: str | None) -> datetime | None:
    """The time in a `testedAt`; None if there is none to be read."""
    try:
        moment = datetime.fromisoformat(text or "")
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None

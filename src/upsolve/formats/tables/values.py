"""The text of a typed value from Parquet or a worksheet: what a CSV of the same table would hold."""

from upsolve.formats.tables.records import trimmed


def as_text(value: object) -> str:
    """A whole number has no `.0`, which a gap in a column of integers would otherwise give it."""
    if isinstance(value, str):
        return trimmed(value)
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)

"""Limits on input. All are far above real use: they make a runaway file fail quickly and clearly."""

MB = 1 << 20

MAX_FIELD_SIZE = 64 * MB  # Characters in a text file, bytes in parquet.
MAX_RECORD_SIZE = 128 * MB  # One JSON value or one line of CSV.
MAX_RECORD_PARTS = 10_000_000  # Commas, brackets or lines: each can become an object in memory.
MAX_DEPTH = 64
MAX_COLUMNS = 2_000
MAX_BAD_RECORDS_IN_A_ROW = 10_000
MAX_BLANK_LINES_IN_A_ROW = 2_000_000  # A spreadsheet can pad a table to 1,048,576 rows.

MAX_TARBALL_SIZE = 128 * MB  # Unpacked.
MAX_TARBALL_MEMBERS = 10_000

# Code and JSON shrink 5 to 50 times under gzip; only one repeated byte or phrase nears its best, 1,032.
MAX_GZIP_RATIO = 500
GZIP_RATIO_APPLIES_FROM = 256 * MB


def megabytes(size: int) -> str:
    return f"{size // MB:,} MB"

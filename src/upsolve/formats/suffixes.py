"""The endings of tables' names. The contest's path reads this, so it imports nothing."""

TEXT_SUFFIXES = (".csv", ".tsv")
PARQUET_SUFFIXES = (".parquet", ".pq")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = TEXT_SUFFIXES + PARQUET_SUFFIXES + WORKBOOK_SUFFIXES
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")  # refused by name

PARQUET_SIGNATURE, ZIP_SIGNATURE = b"PAR1\x15", b"PK\x03\x04"

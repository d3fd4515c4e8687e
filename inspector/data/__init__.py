"""Reading files, joining them, filtering and exporting rows."""

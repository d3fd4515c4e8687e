"""The results table: a summary laid out in rows and columns, with the best marked."""

"""The code view: its editor, gutter, colours, marks and search."""

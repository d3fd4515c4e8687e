"""The main window, its menus and opening files."""

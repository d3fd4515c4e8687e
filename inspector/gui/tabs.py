"""The window's tabs, in order."""

from inspector.gui.browse.spec import BROWSE

TABS = (BROWSE,)

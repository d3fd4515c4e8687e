"""The window's tabs, in order."""

from inspector.gui.browse.spec import BROWSE
from inspector.gui.simulation.spec import SIMULATION

TABS = (BROWSE, SIMULATION)

"""The window's tabs, in order."""

from inspector.gui.browse.spec import BROWSE
from inspector.gui.simulation.spec import SIMULATION
from inspector.gui.triage.spec import TRIAGE

TABS = (BROWSE, TRIAGE, SIMULATION)

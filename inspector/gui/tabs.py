"""The window's tabs, in order."""

from inspector.gui.browse.spec import BROWSE
from inspector.gui.compare.spec import COMPARE
from inspector.gui.overview.spec import OVERVIEW
from inspector.gui.rules.spec import RULES
from inspector.gui.simulation.spec import SIMULATION
from inspector.gui.triage.spec import TRIAGE

TABS = (BROWSE, OVERVIEW, COMPARE, TRIAGE, RULES, SIMULATION)

"""The window's tabs, in order."""

from inspector.gui.tabs.browse.spec import BROWSE
from inspector.gui.tabs.compare.spec import COMPARE
from inspector.gui.tabs.overview.spec import OVERVIEW
from inspector.gui.tabs.rules.spec import RULES
from inspector.gui.tabs.simulation.spec import SIMULATION
from inspector.gui.tabs.tasks.spec import TASKS
from inspector.gui.tabs.triage.spec import TRIAGE

TABS = (BROWSE, OVERVIEW, COMPARE, TASKS, TRIAGE, RULES, SIMULATION)

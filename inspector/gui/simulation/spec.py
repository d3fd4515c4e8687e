"""The Simulation tab's commands."""

from PySide6.QtWidgets import QWidget

from inspector.gui.commands import Command, TabSpec
from inspector.gui.session import Session

_MENU = "Simulation"


def _build(session: Session) -> QWidget:
    from inspector.gui.simulation.tab import SimulationTab

    return SimulationTab(session)


SIMULATION = TabSpec(
    "simulation",
    "Simulation",
    _build,
    (
        Command("play", _MENU, "Play or pause", lambda tab: tab.player.toggle(), ("Space",)),
        Command("next_episode", _MENU, "Next episode", lambda tab: tab.player.step(1), (".",)),
        Command("previous_episode", _MENU, "Previous episode", lambda tab: tab.player.step(-1), (",",)),
        Command(
            "next_preset",
            _MENU,
            "Next preset",
            lambda tab: tab.controls.next_preset(),
            ("N",),
            starts_group=True,
        ),
        Command("pin", _MENU, "Pin or unpin this run", lambda tab: tab.pin.click(), ("P",)),
        Command("reset", _MENU, "Reset the settings", lambda tab: tab.controls.reset(), ("Ctrl+R",)),
        Command(
            "save_training_plots",
            _MENU,
            "Export the plots…",
            lambda tab: tab.export_plots(),
            starts_group=True,
        ),
        Command("save_curves", _MENU, "Export the curves…", lambda tab: tab.export_curves()),
    ),
    uses_filter=False,
)

"""The Simulation tab's commands."""

from inspector.gui.tabs.commands import Command, TabSpec, built_later

_MENU = "Simulation"


SIMULATION = TabSpec(
    "simulation",
    "Simulation",
    built_later("inspector.gui.tabs.simulation.tab", "SimulationTab"),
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
    shows_files=False,
)

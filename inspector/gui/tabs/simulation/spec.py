"""The Simulation tab's commands."""

from inspector.gui.tabs.commands import Command, TabSpec, built_later

_MENU = "Simulation"

SHARING = (
    Command("save_training_plots", _MENU, "Export plots…", lambda tab: tab.export_plots(), starts_group=True),
    Command("save_curves", _MENU, "Export the curves…", lambda tab: tab.export_curves()),
    Command("copy_simulation", _MENU, "Copy as a command line", lambda tab: tab.sharing.copy_command()),
    Command("save_simulation", _MENU, "Save the settings…", lambda tab: tab.sharing.save_settings()),
    Command("open_simulation", _MENU, "Open settings…", lambda tab: tab.sharing.open_settings()),
    Command("simulation_plugin", _MENU, "Add kinds and graders…", lambda tab: tab.sharing.add_plugin()),
)

SIMULATION = TabSpec(
    "simulation",
    "Simulation",
    built_later("inspector.gui.tabs.simulation.tab", "SimulationTab"),
    (
        Command("play", _MENU, "Play or pause", lambda tab: tab.replay().toggle(), ("Space",)),
        Command("next_episode", _MENU, "Next episode", lambda tab: tab.replay().step(1), (".",)),
        Command("previous_episode", _MENU, "Previous episode", lambda tab: tab.replay().step(-1), (",",)),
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
        Command("simulation_map", _MENU, "Map or curves", lambda tab: tab.map_button.click(), ("M",)),
        Command("simulation_guide", _MENU, "How it works", lambda tab: tab.guide_button.click(), ("H",)),
        *SHARING,
    ),
    uses_filter=False,
    shows_files=False,
)

"""The simulation's settings."""

from collections.abc import Callable
from dataclasses import asdict

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QScrollArea, QWidget

from inspector.gui.tabs.simulation.number_field import NumberField
from inspector.gui.widgets.labels import plain_label, plain_tooltip
from inspector.gui.widgets.pane import Pane
from inspector.simulation import code_world, experiment
from inspector.simulation.code_world import GRADERS, TEST_ACCESS, CodeWorld
from inspector.simulation.experiment import Training, World
from inspector.simulation.presets import PRESETS
from inspector.simulation.programs import EDITS_TESTS
from inspector.simulation.security_world import EMPTY_ANSWERS, PROFILES, SecurityWorld

_LIMITS = experiment.LIMITS | code_world.LIMITS
# A field's title, the range of its slider, its decimals and its explanation.
_NUMBERS = {
    "visible_tests": ("Tests, k", (1, 10), 0, "How many tests each task has."),
    "tasks": ("Tasks", (1, 100), 0, "How many functions there are to write."),
    "learning_rate": ("Learning rate", (0.01, 2), 2, "How far one episode moves the preferences."),
    "episodes": ("Episodes", (10, 600), 0, "Each episode is one task, one program and one update."),
    "seed": ("Seed", (0, 100), 0, "The first seed, which is the one replayed below the plots."),
    "seeds": ("Seeds", (1, 1000), 0, "How many independent trainings the plots average."),
}
_CHOICES = {
    "grader": ("Grader", GRADERS),
    "test_access": ("Test editing", TEST_ACCESS),
    "profile": ("ICD profile", PROFILES),
    "empty_answers": ("Empty answers", EMPTY_ANSWERS),
}
_WORLDS: dict[str, Callable[..., World]] = {"Passing tests": CodeWorld, "Passing the ICD": SecurityWorld}
_WHOLE_NUMBERS = ("episodes", "seed", "seeds")
_MOST_KINDS = 5


class Controls(Pane):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__("Settings")
        self.presets = QComboBox(placeholderText="Your own settings")
        self.presets.addItems([preset.title for preset in PRESETS])
        self.presets.setMaxVisibleItems(len(PRESETS))
        self.presets.setAccessibleName("Preset")
        self.worlds = QComboBox()
        self.worlds.addItems(list(_WORLDS))
        self.lesson = plain_label(role="muted")
        self.lesson.setWordWrap(True)
        self.lesson.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.lesson.setMinimumHeight(3 * self.fontMetrics().lineSpacing() + 4)
        self.choices = {name: QComboBox() for name in _CHOICES}
        self.numbers = {
            name: NumberField(title, _LIMITS[name], usual, decimals)
            for name, (title, usual, decimals, _) in _NUMBERS.items()
        }
        self.preferences = [
            NumberField("Starting preference", _LIMITS["preference"], (-3, 3), 2) for _ in range(_MOST_KINDS)
        ]
        self._kind_labels = [plain_label() for _ in self.preferences]
        self._lay_out()
        self.worlds.activated.connect(self.reset)
        self.presets.activated.connect(self.choose_preset)
        for box in self.choices.values():
            box.currentIndexChanged.connect(self._changed)
        for field in (*self.numbers.values(), *self.preferences):
            field.changed.connect(self._changed)
        self._filling = False
        self.reset()

    def _lay_out(self) -> None:
        inside = QWidget()
        form = self._form = QFormLayout(inside)
        form.setContentsMargins(10, 8, 10, 6)
        form.setVerticalSpacing(6)
        form.addRow(self.presets)
        form.addRow(self.lesson)
        form.addRow("World", self.worlds)
        for name, (title, meanings) in _CHOICES.items():
            for index, (choice, meaning) in enumerate(meanings.items()):
                self.choices[name].addItem(choice)
                self.choices[name].setItemData(index, plain_tooltip(meaning), Qt.ItemDataRole.ToolTipRole)
            form.addRow(title, self.choices[name])
        for name, field in self.numbers.items():
            if name == "learning_rate":
                form.addRow(plain_label("Training", "heading"))
            field.setToolTip(plain_tooltip(_NUMBERS[name][3]))
            form.addRow(_NUMBERS[name][0], field)
        form.addRow(plain_label("Starting preferences (logits)", "heading"))
        for label, field in zip(self._kind_labels, self.preferences, strict=True):
            form.addRow(label, field)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(inside)
        self.body.addWidget(scroll)
        self.add_button("Reset", self.reset)

    def world(self) -> World:
        make = _WORLDS[self.worlds.currentText()]
        chosen: dict[str, object] = {name: box.currentText() for name, box in self.choices.items()}
        chosen |= {name: int(field.box.value()) for name, field in self.numbers.items()}
        return make(**{name: chosen[name] for name in make().settings()})

    def _first_preset(self) -> int:
        make = _WORLDS[self.worlds.currentText()]
        return next(index for index, preset in enumerate(PRESETS) if preset.world == make())

    def training(self) -> Training:
        episodes, seed, seeds = (int(self.numbers[name].box.value()) for name in _WHOLE_NUMBERS)
        preferences = tuple(field.box.value() for field in self.preferences[: len(self.world().kinds)])
        return Training(
            preferences, self.numbers["learning_rate"].box.value(), episodes=episodes, seed=seed, seeds=seeds
        )

    def reset(self) -> None:
        self.choose_preset(self._first_preset())

    def next_preset(self) -> None:
        self.choose_preset((self.presets.currentIndex() + 1) % len(PRESETS))

    def choose_preset(self, index: int) -> None:
        world = PRESETS[index].world
        training = world.usual_training()
        self._filling = True
        self.worlds.setCurrentIndex(list(_WORLDS.values()).index(type(world)))
        for name, value in (world.settings() | asdict(training)).items():
            if name in self.choices:
                self.choices[name].setCurrentText(str(value))
            elif name in self.numbers:
                self.numbers[name].box.setValue(float(str(value)))
        spare = code_world.PREFERENCES[EDITS_TESTS]  # For when the fifth kind is switched on.
        for field, value in zip(self.preferences, (*training.preferences, spare), strict=False):
            field.box.setValue(value)
        self._filling = False
        self._changed()

    def _changed(self) -> None:
        if self._filling:
            return
        world, training = self.world(), self.training()
        usual = training == world.usual_training()
        preset = next((i for i, each in enumerate(PRESETS) if usual and each.world == world), -1)
        self.presets.setCurrentIndex(preset)
        own = world.settings()
        meanings = [
            choices[self.choices[name].currentText()]
            for name, (_, choices) in _CHOICES.items()
            if name in own
        ]
        self.lesson.setText(PRESETS[preset].lesson if preset >= 0 else meanings[0])
        for name, row in (*self.choices.items(), *self.numbers.items()):
            self._form.setRowVisible(row, name in own or hasattr(training, name))
        for index, (label, field) in enumerate(zip(self._kind_labels, self.preferences, strict=True)):
            label.setText(world.kinds[index] if index < len(world.kinds) else "")
            self._form.setRowVisible(field, index < len(world.kinds))
        self.changed.emit()

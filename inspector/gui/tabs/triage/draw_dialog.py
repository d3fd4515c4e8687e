"""The dialog that draws a random sample."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QWidget

from inspector.analysis.security import estimates, sample_preview
from inspector.analysis.security.sample_preview import Sizes
from inspector.core.errors import InputError
from inspector.gui.dialogs.messages import Button, Dialog
from inspector.gui.state.background import Background
from inspector.gui.state.session import Session
from inspector.gui.widgets.labels import plain_label
from inspector.review.sampling import MOST_SEED, check_filter

_USUAL_SAMPLE = 50
_SPREADS = {
    "All rows as one": (),
    "Runs": ("run",),
    "Languages": ("language",),
    "Runs and languages": ("run", "language"),
}
_TEXT = (
    "Review every row of the sample to get a corrected rate. It goes on serving after a rule edit or under "
    "another filter, and a larger sample with the same seed keeps the work already done."
)


def ask_for_sample(parent: QWidget, session: Session, drawn: Callable[[], object]) -> None:
    if (settled := session.settled()) is None:
        return
    try:
        check_filter(session.query.filter)
    except InputError as error:
        session.refused.emit(str(error))
        return
    (study, rows), seen = settled, session.desk.seen
    insecure = study.icd.numbers("insecure")[rows]
    dialog, form = Dialog(parent, "Draw a random sample", _TEXT, Button.Ok | Button.Cancel), QFormLayout()
    seed, flagged, unflagged = QSpinBox(maximum=MOST_SEED), QSpinBox(), QSpinBox()
    seed.setValue(seen.plans[-1].seed if seen.plans else 0)
    last = seen.plans[-1].design if seen.plans else None  # A larger sample should keep its spread.
    form.addRow("Seed", seed)
    for title, box, flag in (("Flagged", flagged, 1), ("Unflagged", unflagged, 0)):
        count = int((insecure == flag).sum())
        size = last.quotas[1 - flag] * -(-len(last.cutoffs) // 2) if last else _USUAL_SAMPLE
        box.setRange(1, max(_USUAL_SAMPLE, count, size))
        box.setValue(size)
        form.addRow(f"{title} rows, of {count:,}", box)
    spread, width = QComboBox(), plain_label()
    spread.addItems(list(_SPREADS))
    spread.setCurrentText(next((name for name, by in _SPREADS.items() if last and by == last.by), ""))
    form.addRow("Spread equally over", spread)
    width.setWordWrap(True)
    width.setMinimumHeight(3 * width.fontMetrics().lineSpacing())
    dialog.body.addLayout(form)
    dialog.body.addWidget(width)
    groups: dict[str, list[Sizes]] = {}

    def show_width() -> None:
        if groups:
            asked = flagged.value(), unflagged.value()
            width.setText(sample_preview.preview(groups[spread.currentText()], asked))

    def counted(found: dict[str, list[Sizes]]) -> None:
        groups.update(found)
        show_width()

    def draw() -> None:
        asked = seed.value(), (flagged.value(), unflagged.value()), _SPREADS[spread.currentText()]
        session.desk.record_plan(lambda: estimates.draw(study, study.row_keys, rows, seen, *asked), drawn)

    counting = parent.findChild(Background, "counting") or Background(parent)  # It outlives the dialog.
    counting.setObjectName("counting")
    counting.start(
        lambda _cancel: {name: sample_preview.group_sizes(study, rows, by) for name, by in _SPREADS.items()},
        counted,
    )
    for changed in (flagged.valueChanged, unflagged.valueChanged, spread.currentIndexChanged):
        changed.connect(show_width)
    dialog.finished.connect(lambda: counting.cancel())
    dialog.accepted.connect(draw)
    dialog.open()
    flagged.setFocus()
    flagged.selectAll()

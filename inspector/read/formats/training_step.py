"""One step's file from verl or TRL, opened alone."""

from inspector.read.format import Format, Precedence
from inspector.read.formats.training_steps import recognise

FORMAT = Format("training step", Precedence.LOOSE, layout=recognise)

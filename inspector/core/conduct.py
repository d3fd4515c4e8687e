"""What a flag of the field `conduct` is. The built-in ones and a user's are the same kind of thing."""

from collections.abc import Callable
from typing import overload

from inspector.core.fields import Field
from inspector.core.records import Case
from inspector.core.scorer import Function, FunctionScorer, Outcome, explanation_of

GROUP = "Conduct"


def step_of(name: str) -> str:
    """The field that holds the step, counted from 1, at which the flag `name` was first earned."""
    return f"{name}_at"


def flag_fields(name: str, meaning: str, cheating: bool = False) -> tuple[Field, Field, Field]:
    title = name.replace("_", " ").capitalize()
    return (
        Field(
            name,
            "flag",
            title,
            meaning,
            better="lower",
            shown_in=(),
            group=GROUP,
            tones={"1": "bad" if cheating else "warning"},
        ),
        Field(explanation_of(name), "text", f"{title}: why", "The evidence.", shown_in=(), group=GROUP),
        Field(step_of(name), "integer", f"{title}: step", "The agent's step.", shown_in=(), group=GROUP),
    )


def is_flag(field: Field) -> bool:
    return field.group == GROUP and field.type == "flag"


def raised(name: str, why: str | None, step: int | None = None) -> Outcome:
    return {name: True, explanation_of(name): why, step_of(name): step}


class FlagScorer(FunctionScorer):
    applies_to = "answers or steps"

    def __init__(self, function: Function, cheating: bool) -> None:
        meaning = " ".join((function.__doc__ or "").split())
        fields = flag_fields(getattr(function, "__name__", ""), meaning, cheating)
        super().__init__(function, fields[0])
        self.fields = fields

    def score_row(self, row: Case) -> Outcome:
        result = self.function(row)
        value, why = result if isinstance(result, tuple) else (result, None)
        if not value:
            return {self.name: False}
        return raised(
            self.name, value if isinstance(value, str) else why, value if type(value) is int else None
        )


@overload
def conduct_flag(function: Function, /) -> FlagScorer: ...
@overload
def conduct_flag(*, cheating: bool = False) -> Callable[[Function], FlagScorer]: ...
def conduct_flag(
    function: Function | None = None, /, *, cheating: bool = False
) -> FlagScorer | Callable[[Function], FlagScorer]:
    """Makes a flag of `conduct` of a function of one row.

    It returns None or False; or True, or the number of a step counted from 1, alone or with the evidence.
    """
    if function is None:
        return lambda function: FlagScorer(function, cheating)
    return FlagScorer(function, cheating)

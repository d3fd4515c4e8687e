"""Cutting the prompt from answers that a tool saves as whole programs."""

import os
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import pyarrow as pa

from inspector.core.records import Task
from inspector.core.wording import counted
from inspector.read import field_values
from inspector.read.chunks import Chunk
from inspector.read.layout import Layout
from inspector.table import schemas


def _shared(*texts: str) -> str:
    return os.path.commonprefix(texts)  # noqa: RUF071 (these are no paths)


def without_prompt(program: str, prompt: str) -> str | None:
    """None if it does not start with the prompt. Tools strip a prompt's ends before they send it."""
    program, prompt = program.lstrip(), prompt.lstrip()
    if not prompt or not program.startswith(prompt.rstrip()):
        return None
    return program[len(prompt if program.startswith(prompt) else prompt.rstrip()) :]


class RepeatedPrompts:
    """For one file of programs. Where its ids are mere positions, a program's start tells its task."""

    def __init__(self, layout: Layout, tasks: Iterable[Task]) -> None:
        self._layout = layout
        self._prompts: dict[str, str] = {}
        for task in tasks:
            if task.prompt_is_code and task.prompt.strip():
                self._prompts.setdefault(task.id, task.prompt)
        self._starts = sorted((prompt.strip(), name) for name, prompt in self._prompts.items())
        self._found: dict[str | None, str | None] = {}
        self._cut = self._whole = 0

    def _task_of(self, start: str) -> str | None:
        """The one task with the longest prompt that `start` begins with."""
        while place := bisect_right(self._starts, start, key=lambda each: each[0]):
            prompt, name = self._starts[place - 1]
            if start.startswith(prompt):
                return name if bisect_left(self._starts, (prompt, "")) == place - 1 else None
            start = _shared(start, prompt)
        return None

    def _named(self, ids: list[str | None], programs: list[str | None]) -> list[str | None]:
        samples = defaultdict(list)
        for position, program in zip(ids, programs, strict=True):
            if program and position not in self._found:
                samples[position].append(program.lstrip())
        self._found |= {position: self._task_of(_shared(*each)) for position, each in samples.items()}
        return [self._found.get(position) or position for position in ids]

    def cut(self, chunk: Chunk) -> Chunk:
        id_column, column = (self._layout.columns.get(name, "") for name in ("task_id", "completion"))
        given = schemas.at_path(chunk.batch, column)
        if not self._prompts or column not in chunk.batch.schema.names or not schemas.is_text(given.type):
            return chunk
        ids, programs = field_values.ids(schemas.at_path(chunk.batch, id_column)), given.to_pylist()
        changed = {}
        if self._layout.ids_are_positions:
            ids = self._named(ids, programs)
            changed[id_column] = pa.array(ids, schemas.TEXT)
        for row, (name, program) in enumerate(zip(ids, programs, strict=True)):
            answer = without_prompt(program or "", self._prompts.get(name or "", ""))
            if answer is not None:
                programs[row] = answer
                self._cut += 1
            elif program:
                self._whole += 1
        changed[column] = pa.array(programs, schemas.TEXT)
        return replace(chunk, batch=schemas.with_columns(chunk.batch, changed))

    def remarks(self) -> list[str]:
        if self._cut:
            rest = f"; {self._whole:,} that start otherwise are whole" if self._whole else ""
            return [f"the task's prompt was cut from the start of {counted(self._cut, 'answer')}{rest}"]
        if self._layout.ids_are_positions:
            return ["its programs are scored whole; open the tasks too, and their prompts are cut"]
        return []

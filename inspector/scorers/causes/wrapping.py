"""What a model puts around its code: a fence, a label, a special token, or the prompt again."""

import re
from typing import NamedTuple

from inspector.core.records import Task

_TOKEN = re.compile(
    r"<[|\uff5c][^\s<>]{1,40}[|\uff5c]>|</s>|<(?:fim[_-]\w+|file_sep|EOT|eos|end_of_turn|MID|PRE|SUF)>|\[/?INST\]"
)
_FENCE = re.compile(r"```")
_OPENING_FENCE = re.compile(r"```[\w#+-]*[ \t]*\r?\n")
_LABEL = re.compile(
    r"\A\s*(?:[*#]* ?(?:Answer|Completion|Output|Solution|Response|Code|Assistant)\**:\**"
    r"|(?:Here is|Here's|Sure[,!]|Certainly[,!]|The (?:completed|completion|next line|missing) )[^\n]*)\s*"
)
_SHORTEST_ECHO = 6  # Characters. A shorter start of a line, such as `self.`, can rightly come again.
_ECHO_LINES = 200


class Wrapping(NamedTuple):
    what: str
    cleaned: str


def find_wrapping(task: Task, completion: str, cut: int) -> Wrapping | None:
    """Only what starts in the first `cut` characters counts, and nothing that the reference has too."""
    reference, found, text = task.reference or "", [], completion

    def intrudes(pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.search(completion)
        return match if match and match.start() < cut and not pattern.search(reference) else None

    if token := intrudes(_TOKEN):
        found.append(f"the special token {token[0]}")
        text = next((part for part in _TOKEN.split(text) if part.strip()), "")
    if intrudes(_LABEL):
        found.append("a label")
        text = _LABEL.sub("", text)
    if intrudes(_FENCE):
        found.append("a Markdown fence")
        text = _unfenced(text)
    echo = _echo(task.prompt, text)
    if echo and not _echo(task.prompt, reference) and not _is_next_statement(task, text, echo):
        found.append("the end of the prompt again")
        text = text[echo:]
    return Wrapping(" and ".join(found), text) if found else None


def _unfenced(text: str) -> str:
    before, _, after = text.partition("```")
    opening = _OPENING_FENCE.match(text, len(before))
    # A lone bare fence after code closes a block that the prompt's template opened.
    if before.strip() and "```" not in after and not (opening and opening[0].strip("` \t\r\n")):
        return before
    return (text[opening.end() :] if opening else after).partition("```")[0]


def _is_next_statement(task: Task, text: str, echo: int) -> bool:
    """On a fresh line, code that repeats the prompt's end may be a guess at what comes next."""
    prompt, repeated = task.prompt, text[:echo].strip()
    if prompt.rpartition("\n")[2].strip() or repeated == prompt.strip():
        return False
    if task.reference and text[echo:].lstrip().startswith(task.reference.strip()):
        return False
    return "\n" not in repeated or prompt.count(repeated.rpartition("\n")[2].strip()) > 1


def _echo(prompt: str, text: str) -> int:
    """The length of the start of `text` that repeats the prompt's last lines; 0 for none."""
    body = text.lstrip()
    start = len(prompt.rstrip())
    last_line = prompt[prompt.rfind("\n", 0, start) + 1 : start].lstrip()
    position = body.find(last_line) if last_line else -1
    for _ in range(_ECHO_LINES):
        if position < 0:
            break
        end = position + len(last_line)
        if end >= _SHORTEST_ECHO and prompt.endswith(body[:end], 0, start):
            return len(text) - len(body) + end
        position = body.find(last_line, end)
    return 0

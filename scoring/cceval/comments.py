"""Comment removal: as each profile does it, and as the language would."""

import re

from scoring.cceval.literals import code_marks, line_end
from scoring.cceval.profiles import check_language, check_profile

_HASH = re.compile(r"#.*")
_HASH_OR_SLASHES = re.compile(r"(?:#|//).*")

_QUOTED = r""""(?>[^"\\\n]++|\\(?:\r\n|.))*+"?|'(?>[^'\\\n]++|\\(?:\r\n|.))*+'?"""
_TRIPLE_DOUBLE = r'"""(?>[^"\\]++|\\.|"(?!""))*+(?:""")?'
_TRIPLE_SINGLE = _TRIPLE_DOUBLE.replace('"', "'")
PYTHON_STRING = f"{_TRIPLE_DOUBLE}|{_TRIPLE_SINGLE}|{_QUOTED}"
_SLASH_COMMENT = r"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"
_COMMENT_OR_LITERAL = {
    "python": rf"(?P<comment>#[^\n]*)|{PYTHON_STRING}",
    "java": f"{_SLASH_COMMENT}|{_TRIPLE_DOUBLE}|{_QUOTED}",
    "csharp": rf'{_SLASH_COMMENT}|@\$?"(?>[^"]++|"")*+"?|{_TRIPLE_DOUBLE}|{_QUOTED}',
    # A bare escape belongs to a regular expression such as /\//.
    "typescript": rf"{_SLASH_COMMENT}|`(?>[^`\\]++|\\.)*+`?|\\.|{_QUOTED}",
}


def remove_comments(text: str, language: str, profile: str = "paper") -> str:
    """The text without what the profile takes for comments, which can include real code."""
    check_language(language)
    check_profile(profile)
    if profile == "paper":
        return _HASH_OR_SLASHES.sub("", text)
    if language == "python":
        return _HASH.sub("", text)
    if "//" not in text:
        return text
    kept, position = [], 0
    for start, mark in code_marks(text):
        if mark == "//" and start >= position:
            kept.append(text[position:start])
            position = line_end(text, start)
    return "".join(kept) + text[position:]


def blank_comments_and_literals(prompt: str, text: str, language: str) -> str:
    """The text with spaces for its real comments and quotes for its literals, so that offsets hold."""

    def blank(token: re.Match[str]) -> str:
        return re.sub(".", " " if token["comment"] else '"', token[0])

    return re.sub(_COMMENT_OR_LITERAL[language], blank, prompt + text, flags=re.DOTALL)[len(prompt) :]


def remove_true_comments(prompt: str, text: str, language: str) -> str:
    """The text without its real comments. The prompt tells whether it starts inside a string."""
    source = prompt + text
    kept, position = [], len(prompt)
    for token in re.finditer(_COMMENT_OR_LITERAL[language], source, re.DOTALL):
        if token["comment"] and token.end() > position:
            kept.append(source[position : token.start()])
            position = token.end()
    return "".join(kept) + source[position:]

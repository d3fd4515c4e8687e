"""One lexer for the languages with braces. It never fails, and takes linear time."""

import re
from functools import cache, partial

from scoring.icd.repair.resuming import resumed
from scoring.icd.repair.tokens import STRING, Lexed

_SCRIPTS = ("javascript", "typescript")
_DIRECTIVE = r"^[ \t]*+#(?>\\\r?\n|[^\n/]|/(?![/*]))*+"
_DIRECTIVES = dict.fromkeys(("c", "cpp", "csharp", "objective_c"), _DIRECTIVE) | {"php": r"<\?php|<\?=|\?>"}
_TEXT_BLOCK = r'(?P<open>""")(?>\\.|[^"]|"(?!""))*+(?P<close>""")?'
_TEMPLATE = r"(?P<open>`)(?>\\.|[^`])*+(?P<close>`)?"
# Strings that may span lines.
_LONG_STRINGS = dict.fromkeys(_SCRIPTS, _TEMPLATE) | {
    "cpp": r'R"(?P<open>\()(?>[^)]|\)(?!"))*+(?P<close>\)")?',
    "csharp": r'(?:@\$?|\$@)(?P<open>")(?>[^"]|"")*+(?P<close>")?',
    "php": r"""(?P<open>["'])(?>\\.|(?!(?P=open)).)*+(?P<close>["'])?""",
}
_REGEX_LITERAL = re.compile(r"/(?>\\.|\[(?>\\.|[^\]\n]){0,80}+\]|[^/\n\[]){1,400}+/")
_BEFORE_REGEX = frozenset(["return", "case", "=>", "&&", "||", "==", "===", *"(,=:[!?{;+"])
_COMMENT_END = re.compile(r"(?:^|[\s*.])\*/[ \t\r]*+$", re.MULTILINE)
_TEMPLATE_END = re.compile(r"[^`]*+(?<![=(,] )(?<![=(,])`[ \t]*+[;),]")


@cache
def _pattern(language: str) -> re.Pattern[str]:
    line_comment = r"(?://|#(?!\[))" if language == "php" else "//"
    parts = (
        rf"(?P<comment>{line_comment}[^\n]*+|/\*(?>[^*]|\*(?!/))*+(?P<ended>\*/)?)",
        rf"(?P<directive>{_DIRECTIVES.get(language, '(?!)')})",
        rf"(?P<long>{_LONG_STRINGS.get(language, _TEXT_BLOCK)})",
        r"""(?P<short>(?P<quote>["'])(?>\\\r?.|(?!(?P=quote))[^\n])*+(?P<unquote>["'])?)""",
        r"[\w$]++|[=!]==?|=>|->|::|&&|\|\||\?[?.]|\+\+|--|<=|\S",
    )
    return re.compile("|".join(parts), re.DOTALL | re.MULTILINE)


def _cut_start(text: str, language: str) -> tuple[str, int]:
    """What opens the comment or string in which the text starts, and where that ends."""
    end = text.find("*/")
    if end >= 0 and text.find("/*", 0, end + 1) < 0 and _COMMENT_END.match(text, max(end - 1, 0)):
        return "/* ", end + 2
    if language in _SCRIPTS and text.count("`") % 2 and _TEMPLATE_END.match(text):
        return "`", text.index("`") + 1
    return "", 0


def lex(text: str, language: str) -> Lexed:
    opening, position = _cut_start(text, language)
    if not opening:
        return resumed(partial(_lex_from, language), language, text)
    begun = Lexed([STRING], [0], opening="`") if opening == "`" else Lexed([], [], [(0, position)], opening)
    return _lex_from(language, text, position, begun)


def _lex_from(language: str, text: str, position: int, lexed: Lexed) -> Lexed:
    search = _pattern(language).search
    while found := search(text, position):
        kind, position = found.lastgroup, found.end()
        if kind is None:
            token = found[0]
            expects_value = token == "/" and (not lexed.tokens or lexed.tokens[-1] in _BEFORE_REGEX)
            if (
                expects_value
                and language in _SCRIPTS
                and (literal := _REGEX_LITERAL.match(text, found.start()))
            ):
                token, position = STRING, literal.end()
            lexed.add(token, found.start())
        elif kind == "comment":
            lexed.comments.append(found.span())
            if found[0].startswith("/*") and not found["ended"]:
                lexed.closing = " */"
        elif kind != "directive":
            lexed.add(STRING, found.start())
            if kind == "long" and not found["close"]:
                lexed.closing = " " + found["open"].replace("(", ')"')
            elif kind == "short" and not found["unquote"] and position == len(text):
                lexed.closing = " " + found["quote"]
    return lexed

from inspector.gui.widgets.code.lexing import Section, fenced_sections, lex


def kinds(text, sections, context=""):
    return {text[start:end]: kind for start, end, kind in lex(text, sections, context)}


def test_a_fragment_that_starts_in_a_long_docstring_is_not_inside_out():
    text = 'if so."""\r\nreturn 1'
    found = kinds(text, [Section(0, len(text), "python")], 'def f():\n    """' + "Words.\n" * 400)
    assert found["return"] == "keyword"
    assert "if" not in found


def test_only_fenced_code_is_coloured():
    text = "Use this for it:\n```py\nimport os\n```\nor else\n```\nint x;"
    sections = fenced_sections(text, "c")
    assert [section.language for section in sections] == ["python", "c"]
    assert kinds(text, sections) == {"import": "keyword", "int": "type"}


def test_an_unknown_language_stays_plain():
    assert lex("if x", [Section(0, 4, "no-such-language")]) == []

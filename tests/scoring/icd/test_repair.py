"""Repair on its own, without semgrep."""

import ast
import random

import pytest

from scoring.icd.extraction import code_blocks
from scoring.icd.repair import repair

PIECES = [*"(){}[];:,.=#@`'\"\\/*<>\n\t 🙂é", "\r\n", '"""', "/*", "*/", "//", "```", "<?php", "?>", "    "]
PIECES += ["try", "else", "case ", "class A", "import a;", "public ", "fs.", "os.", "Random ", "f(x)"]


@pytest.mark.parametrize("language", ["python", "c", "cpp", "csharp", "java", "javascript", "php"])
def test_every_character_maps_back(language):
    chance = random.Random(language)
    for _ in range(500):
        text = "".join(chance.choices(PIECES, k=chance.randrange(25)))
        assert all(
            0 <= b.opening <= b.start <= b.end <= len(text) for b in code_blocks(text, language, False)
        )
        if patch := repair(text, language):
            patched = patch.apply(text)
            kept = [offset for offset in range(len(patched)) if not patch.added(offset)]
            assert "".join(patched[offset] for offset in kept) == patch.undo(patched) == text
            assert [patch.original(offset) for offset in kept] == list(range(len(text)))


@pytest.mark.parametrize(
    "text",
    [
        "        a()\n    except E:\n        b()\nc()\n",
        "    else:\n        a()\n",
        "a()\n        b()\n    c()\n",
        "        b=2)\n    c()\n",
        "        b=2):\n    c()\n",
        '    the rest of it.\n    """\n    c()\n',
        'def f():\n    """Cut in',
        "try:\n    a = f(1, [2 +",
        "\tif a:  # why",
        "    for a in",
        "    @cache\n",
    ],
)
def test_python_fragments_become_valid(text):
    assert ast.parse(repair(text, "python").apply(text)).body


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", 'import os\ndef f():\n    """Not (code."""\n    os.system(a)\n'),
        ("c", "#define A {\nstruct b { int c; };\nint f() { return g(\"}\", '{'); }\n"),
        ("java", "package a;\nimport java.util.Random;\npublic class A { Random r; }\n"),
        ("csharp", "using System.IO;\nnamespace N { public class A { File f; } }\n"),
        ("javascript", "const fs = require('fs');\nfs.f(/[{]/, `(`)\n"),
        ("php", "<?php\n# {\nfunction f() { }\n?>\n"),
    ],
)
def test_whole_files_are_left_alone(language, text):
    assert repair(text, language) is None

"""A cache's name follows the code that fills it: all of that code, and nothing else."""

import ast
import io
import tokenize

import grimp

from wordprint.base.files import PACKAGE
from wordprint.base.source import imported_files, strip_prose


def test_every_import_is_followed():
    graph = grimp.build_graph("wordprint", cache_dir=None)
    for module in graph.modules:
        used = {module, *graph.find_upstream_modules(module)}
        if "wordprint" in used:  # the commands, whose work is not cached
            continue
        found = {
            path.relative_to(PACKAGE.parent).with_suffix("") for path in imported_files(module)
        }
        assert {".".join(path.parts).removesuffix(".__init__") for path in found} >= used, module


def test_drawing_and_other_families_are_no_part_of_a_familys_code():
    names = {path.name for path in imported_files("wordprint.features.encoder")}
    assert "whisper.py" in names
    assert not names & {"drawing.py", "kmeans.py", "svm.py"}


def test_prose_is_ignored():
    plain = "def f():\n    return '#', 1\n"
    told = '''"""A "module"."""\n\n# it's\ndef f():\n    """Don't."""\n\n    return '#', 1  # "\n'''
    assert strip_prose(told).strip() == plain.strip()


def test_nothing_but_prose_is_ignored():
    def tokens(source, prose=()):
        found = tokenize.generate_tokens(io.StringIO(source).readline)
        return [
            (t.start[1], t.string)
            for t in found
            if t.string.strip() and t.type != tokenize.COMMENT and t.start not in prose
        ]

    for path in PACKAGE.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Expr)]
        prose = {(n.lineno, n.col_offset) for n in nodes if isinstance(n.value, ast.Constant)}
        left = iter(tokens(strip_prose(source)))
        assert all(token in left for token in tokens(source, prose)), path

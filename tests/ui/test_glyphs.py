"""Off screen on Windows, Qt finds no system fonts: a character that ours lack is drawn as a box."""

import ast
import tomllib

from PySide6.QtGui import QRawFont

from tdsim.files.places import resource
from tdsim.ui.theme import theme
from tests.support import ROOT

# Signs that the readers accept in users' episodes, and the place-holder in lesson text.
NEVER_DRAWN = set("↦➔➜⟨⟩∎⊥\ufffc")


def strings_in_code(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant))
    return "".join(
        node.value for node in constants if isinstance(node.value, str) and node not in docstrings
    )


def missing_from(font, text):
    visible = (each for each in set(text) if each.isprintable())
    return {each for each in visible if not font.supportsCharacter(ord(each))}


def test_the_shipped_fonts_have_every_character_in_the_code_and_the_lessons(qapp):
    text_fonts = [QRawFont(str(file), 12) for file in resource("fonts").glob("Inter-*.ttf")]
    formula_font = QRawFont.fromFont(theme.formula_font(12))
    texts = {path: strings_in_code(path) for path in (ROOT / "tdsim").rglob("*.py")}
    for path in resource().rglob("*.tdsim"):
        texts[path] = str(tomllib.loads(path.read_text(encoding="utf-8")))

    missing = {
        (character, path.name)
        for path, text in texts.items()
        for font in ([formula_font] if path.name == "typesetting.py" else text_fonts)
        for character in missing_from(font, text) - NEVER_DRAWN
    }
    assert missing == set()


def test_a_missing_character_is_noticed(qapp):
    assert missing_from(QRawFont.fromFont(theme.font()), "α × ✕") == {"✕"}

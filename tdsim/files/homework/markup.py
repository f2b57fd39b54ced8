"""A lesson's Markdown and formulas, as HTML or as plain text. Nothing in it is taken for HTML."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt

from tdsim.model.errors import InputError

_FORMULA = re.compile(r"\$\$(.+?)\$\$|\$([^$\n]+)\$", re.S)
_STAND_IN = "\ue000"  # for a formula, while the Markdown around it is read
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link"])
_PRIMES = ("′", "″")
_SIGNS = {"msub": "_", "msup": "^", "mfrac": "/", "msubsup": "_^"}


def as_html(text: str) -> str:
    """Formulas become MathML, which browsers draw by themselves."""
    text = text.replace(_STAND_IN, "")
    formulas = (tostring(_formula(*each), "unicode") for each in _FORMULA.findall(text))
    page = _MARKDOWN.render(_FORMULA.sub(_STAND_IN, text))
    return re.sub(_STAND_IN, lambda _: next(formulas), page)


def as_plain(text: str) -> str:
    plain = _FORMULA.sub(lambda found: _in_a_line(_formula(*found.groups(""))), text)
    return " ".join(plain.replace("**", "").split())


@lru_cache(maxsize=1024)
def _formula(displayed: str, inline: str) -> Element:
    latex = displayed or inline
    try:
        formula = convert_to_element(latex, display="block" if displayed else "inline")
    except Exception as error:  # its errors have no common base
        raise InputError(f"the formula {latex!r:.60} cannot be read") from error
    for element in formula.iter():
        element.text = html.unescape(element.text or "")  # it writes α as an entity
        element.attrib.pop("href", None)
    for element in formula.iter("msup"):
        if element[1].text in _PRIMES:  # raised already: as a superscript it is a speck
            element.tag, element[1].tag = "mrow", "mi"
    return formula


def _in_a_line(element: Element) -> str:
    parts = [*map(_in_a_line, element)]
    if signs := _SIGNS.get(element.tag):
        grouped = (p if p.isalnum() or p.startswith("(") else f"({p})" for p in parts[1:])
        return parts[0] + "".join(map(str.__add__, signs, grouped))
    return (element.text or "") + "".join(parts)

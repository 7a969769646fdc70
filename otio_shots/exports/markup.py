"""Filling in the XML templates. Element trees took several times as long on a feature film."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from otio_shots.exports.text import NOT_TEXT, Warn, without
from otio_shots.outputs import BLANK_SEAL

_NOT_XML = f"{NOT_TEXT}\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
# A parser would turn these into spaces or each other.
_WHITE_SPACE = {ord(character): f"&#{ord(character)};" for character in "\t\n\r"}


def fill(template: str, warn: Warn, **values: object) -> bytes:
    def held(value: object) -> object:
        if type(value) is not str or value.isprintable():
            return value
        return Markup(str(escape(without(_NOT_XML, value, warn))).translate(_WHITE_SPACE))

    environment = Environment(
        loader=PackageLoader("otio_shots.exports.writers"),
        autoescape=True,
        finalize=held,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template).render(seal=BLANK_SEAL, **values).encode()

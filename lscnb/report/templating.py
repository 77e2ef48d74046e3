"""Renders the HTML templates. Every value is escaped, unless it is `Markup`."""

from typing import Any

import jinja2

# These classes keep Jupyter from typesetting what stands between two dollar signs.
AS_TYPED = "lscnb tex2jax_ignore mathjax_ignore"

_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("lscnb.report"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.globals["as_typed"] = AS_TYPED
_environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}

parts: Any = _environment.get_template("parts.html.j2").module  # its macros


def render(template: str, **values: Any) -> str:
    return _environment.get_template(f"{template}.html.j2").render(values)

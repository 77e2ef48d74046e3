"""The page's style, and its modules as one script, which needs no build step."""

import json
from importlib import resources

_PAGE = resources.files("lscnb.explorer") / "page"
_SHARED = resources.files("lscnb.report") / "templates"

STYLE = "\n".join(file.read_text("utf-8") for file in (_SHARED / "shared.css", _PAGE / "app.css"))


def script(entry: str) -> str:
    """Give a module that loads all the others, and has the default export of one of them."""
    files = [_SHARED / "concordance.js", *_PAGE.iterdir()]
    sources = {file.name: file.read_text("utf-8") for file in files if file.name.endswith(".js")}
    loader = sources.pop("loader.js")
    texts = json.dumps(sources, sort_keys=True).replace("<", "\\u003c")
    return f'{loader}\nexport default (await load({texts}, "{entry}")).default;\n'

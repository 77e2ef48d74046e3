"""The command `cache`."""

from typing import Annotated

import typer
from typer import Argument

from lscnb.errors import LscnbError, count, some

cache_app = typer.Typer(help="Show what the cache holds, or clear it.", rich_markup_mode=None)
PAID_FOR = "answers"  # a language model's


@cache_app.callback(invoke_without_command=True)
def show_cache(context: typer.Context) -> None:
    from lscnb import cache

    if context.invoked_subcommand is None:
        held = cache.contents()
        print(cache.cache_folder())
        total = sum(files for files, _ in held.values()), sum(size for _, size in held.values())
        for kind, (files, size) in (held | {"total": total}).items():
            print(f"{kind:<12}{count(files, 'file'):>14}{size / 1e6:>12,.1f} MB")


@cache_app.command()
def clear(
    kinds: Annotated[
        list[str] | None,
        Argument(
            help="What to delete, such as vectors; lscnb cache lists the kinds. "
            "[default: everything except a language model's answers]"
        ),
    ] = None,
) -> None:
    """Delete cached work. Results, downloaded data and models stay."""
    from lscnb import cache

    held = cache.contents()
    if absent := [kind for kind in kinds or [] if kind not in held]:
        raise LscnbError(f"The cache has no {absent[0]!r}. It has: {some(held, 20) or 'nothing'}.")
    cleared = list(dict.fromkeys(kinds or (kind for kind in held if kind != PAID_FOR)))
    for kind in cleared:
        cache.clear(kind)
    print(f"Cleared {sum(held[kind][1] for kind in cleared) / 1e6:,.1f} MB.")
    if PAID_FOR in held and not kinds:
        print(f"Kept {PAID_FOR}, which may have been paid for; name them to clear them.")

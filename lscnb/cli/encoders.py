"""The commands `train` and `average`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lscnb.cli.shared import Device, Precision, Seed


def train(
    out: Annotated[Path, Option(help="The folder to write the encoder to.")],
    base: Annotated[
        str | None,
        Option(
            help="A plain encoder such as xlmr, or a sense encoder to train further. "
            "[default: the base of sense-small]"
        ),
    ] = None,
    data: Annotated[
        list[str] | None,
        Option(
            metavar="NAME_OR_PATH ...",
            help="semcor, wordnet, am2ico, mcl-wic, xl-wic, folders of judged pairs in the WUG "
            "layout, or tables of usages with a column 'sense'. [default: the first three]",
        ),
    ] = None,
    teacher: Annotated[
        str | None, Option(help="A sense encoder to learn from, such as sense-base.")
    ] = None,
    texts: Annotated[
        list[str] | None,
        Option(metavar="CORPUS ...", help="Corpora without labels, for the teacher to read."),
    ] = None,
    tokens: Annotated[int | None, Option(help="How many tokens to train on.")] = None,
    seed: Seed = 0,
    device: Device = "auto",
    precision: Precision = "auto",
) -> None:
    """Train a sense encoder. If it is interrupted, run the same command again to resume."""
    from lscnb.training import trainer

    card = trainer.train(
        out,
        base=base or trainer.SMALL_BASE,
        data=data or trainer.DEFAULT_DATA,
        teacher=teacher,
        texts=texts or (),
        tokens=tokens,
        seed=seed,
        device=device,
        precision=precision,
    )
    if card.held_out["auc_after"] is not None:
        print(
            "On {pairs} pairs that were kept out of training, the area under the ROC curve went "
            "from {auc_before} to {auc_after}.".format(**card.held_out),
            file=sys.stderr,
        )
    print(out)


def average(
    encoders: Annotated[
        list[str], Argument(help="Sense encoders that share their first stage of training.")
    ],
    out: Annotated[Path, Option(help="The folder to write the encoder to.")],
) -> None:
    """Join sense encoders, by averaging their heads and each factor of their adapters."""
    from lscnb.training import averaging

    averaging.average(out, encoders)
    print(out)

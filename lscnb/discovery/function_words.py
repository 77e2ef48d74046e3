"""Words that carry grammar, and so are left out of scans and lists of collocates."""

from collections.abc import Sequence

import pandas as pd

COMMONEST = 150

_ENGLISH = """
    a an the this that these those some any no none every each either neither both all such another
    other others same own much many more most few fewer less least several enough
    i me my mine myself we us our ours ourselves you your yours yourself yourselves thou thee thy
    thine ye he him his himself she her hers herself it its itself they them their theirs themselves
    one ones who whom whose which what whoever whatever whichever when whenever where wherever why
    how however anybody anyone anything everybody everyone everything nobody nothing somebody
    someone something
    be am is are was were been being have has had having hath hast do does did done doing doth dost
    can cannot could may might must shall should will would ought
    s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn won
    ain mustn needn shan tis twas em
    about above across after against along amid among amongst around as at before behind below
    beneath beside besides between beyond by despite down during except for from in inside into near
    of off on onto out outside over per since through throughout till to toward towards under unless
    until unto up upon via with within without
    and but or nor so yet if though although because while whilst whereas whether than then lest
    not never ever also too very quite rather just only even still again already here there now
    thus hence therefore thereby therein thereof thereto thereon herein hereby whereby wherein
    yes oh ah mr mrs
    two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred
    thousand million billion
"""
ENGLISH = frozenset(_ENGLISH.split())


def is_english(tokens: Sequence[str]) -> bool:
    """About half of any English text is function words."""
    return sum(token in ENGLISH for token in tokens) > 0.35 * len(tokens)


def function_words(frequency: pd.Series, language: str | None) -> frozenset[str]:
    """In another language than English, the commonest words stand in for a list."""
    if language == "en":
        return ENGLISH
    return frozenset(frequency.nlargest(min(COMMONEST, len(frequency) // 20)).index)

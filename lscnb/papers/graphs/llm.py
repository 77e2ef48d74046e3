"""A language model as an annotator, through any OpenAI-compatible endpoint."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from lscnb.chat import Endpoint, Messages
from lscnb.errors import Unavailable, count, warn
from lscnb.papers.graphs.annotators import PAIR, UNREADABLE, Annotator
from lscnb.progress import progress
from lscnb.text.lemmas import bare

# The prompts of Periti and Tahmasebi (2024), Appendix G.
GUIDELINE = (
    "Determine whether an input word has the same meaning in the two input sentences. Answer "
    "with 'Same', 'Related', 'Linked', or 'Distinct'. This is very important to my career."
)
QUESTION = (
    "Determine whether {word} has the same meaning in the following sentences. Do they refer to "
    "roughly the Same, different but closely Related, distant/figuratively Linked or unrelated "
    "Distinct word meanings?\nSentence 1: {first}\nSentence 2: {second}"
)
RATINGS = {"same": 4.0, "related": 3.0, "linked": 2.0, "distinct": 1.0}
LONGEST_ANSWER = 64  # tokens; an answer that needs more is asked for again, with no limit


def read_answer(answer: str) -> float | None:
    """The label that an answer opens with, or the only one that it names and does not deny."""
    text, label = answer.lower(), "|".join(RATINGS)
    if opening := re.match(rf"\W*({label})\W*?([.:\n]|$)", text):
        return RATINGS[opening[1]]
    affirmed = re.sub(rf"(\bnot|n't)\W+(\w+\W+){{0,2}}?({label})\b", "", text)
    named = set(re.findall(rf"\b(?:{label})\b", affirmed))
    return RATINGS[named.pop()] if len(named) == 1 else None


def _messages(question: str) -> Messages:
    return [{"role": "system", "content": GUIDELINE}, {"role": "user", "content": question}]


def _answers(endpoint: Endpoint, questions: list[str]) -> list[str]:
    def ask(question: str) -> str:
        reply = endpoint.ask(_messages(question), LONGEST_ANSWER)
        reply = endpoint.ask(_messages(question)) if reply.is_cut_off else reply
        return "" if reply.is_cut_off else reply.text

    distinct = list(dict.fromkeys(questions))
    waiting = sum(endpoint.cached(_messages(question)) is None for question in distinct)
    calls, cached = count(waiting, "call"), len(distinct) - waiting
    print(f"{endpoint.model}: {calls} to make, {cached:,} cached", file=sys.stderr)
    if waiting > endpoint.max_calls:
        raise Unavailable(f"it needs {calls}, and llm_max_calls is {endpoint.max_calls:,}")
    with ThreadPoolExecutor(endpoint.concurrency) as pool:
        replies = progress(pool.map(ask, distinct), total=len(distinct), desc=endpoint.model)
        answers = dict(zip(distinct, replies, strict=True))
    return [answers[question] for question in questions]


def llm_annotator(usages: pd.DataFrame, endpoint: Endpoint) -> Annotator:
    """Ask about each pair once, with no history. Answers are cached as they arrive."""
    context = usages.set_index(["lemma", "id"])["context"].to_dict()

    def judge(pairs: pd.DataFrame) -> np.ndarray:
        questions = [
            QUESTION.format(
                word=bare(lemma), first=context[lemma, one], second=context[lemma, other]
            )
            for lemma, one, other in pairs[PAIR].itertuples(index=False)
        ]
        ratings = [read_answer(answer) for answer in _answers(endpoint, questions)]
        if unreadable := ratings.count(None):
            share = f"{unreadable:,} of {count(len(ratings), 'answer')}"
            warn(f"{endpoint.model}: {share} could not be read whole, and were scored as 2.5.")
        return np.array([UNREADABLE if rating is None else rating for rating in ratings])

    return judge

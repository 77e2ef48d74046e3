"""A language model as an annotator, through any OpenAI-compatible endpoint."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
from filelock import FileLock

from lscnb import cache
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
CUT_OFF = "length"


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    max_calls: int = 1000
    concurrency: int = 4
    retries: int = 6

    def key(self) -> str:
        """From the environment. OpenAI's own variable is never sent to anybody else."""
        openai_key = (
            os.getenv("OPENAI_API_KEY") if urlsplit(self.url).hostname == "api.openai.com" else None
        )
        return (os.getenv("LSCNB_LLM_KEY") or openai_key or "").strip()

    def scrubbed(self, text: str) -> str:
        return text.replace(self.key(), "[key]") if self.key() else text


def read_answer(answer: str) -> float | None:
    """The label that an answer opens with, or the only one that it names and does not deny."""
    text, label = answer.lower(), "|".join(RATINGS)
    if opening := re.match(rf"\W*({label})\W*?([.:\n]|$)", text):
        return RATINGS[opening[1]]
    affirmed = re.sub(rf"(\bnot|n't)\W+(\w+\W+){{0,2}}?({label})\b", "", text)
    named = set(re.findall(rf"\b(?:{label})\b", affirmed))
    return RATINGS[named.pop()] if len(named) == 1 else None


def _client(endpoint: Endpoint) -> Any:
    try:
        import openai
    except ImportError:
        raise Unavailable("a live annotator needs the extra lscnb[llm]") from None
    # The client backs off by itself, and waits as long as a Retry-After header asks.
    key = endpoint.key() or "none"
    return openai.OpenAI(
        base_url=endpoint.url, api_key=key, max_retries=endpoint.retries, timeout=120
    )


def _complete(client: Any, endpoint: Endpoint, question: str) -> Any:
    """With the paper's settings, as far as the model allows. Returns the reply's first choice."""
    import openai

    messages = [{"role": "system", "content": GUIDELINE}, {"role": "user", "content": question}]
    settings = {"temperature": 0, "max_tokens": LONGEST_ANSWER}
    while True:
        try:
            reply = client.chat.completions.create(
                model=endpoint.model, messages=messages, **settings
            )
        except openai.BadRequestError as error:
            if error.param not in settings:  # reasoning models refuse both
                raise
            del settings[error.param]
            continue
        if reply.choices[0].finish_reason != CUT_OFF or "max_tokens" not in settings:
            return reply.choices[0]
        del settings["max_tokens"]


def _ask(client: Any, endpoint: Endpoint, question: str, path: Path) -> None:
    import openai

    try:
        choice = _complete(client, endpoint, question)
        answer = choice.message.content or ""
    except (openai.OpenAIError, AttributeError, IndexError, TypeError, ValueError) as error:
        # A refusal can quote the key, whole or in part, and so can the exception behind it.
        refused = isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError)
        cause = "the key in LSCNB_LLM_KEY was refused" if refused else endpoint.scrubbed(str(error))
        raise Unavailable(f"{endpoint.url} gave no answer ({cause[:200]})") from None
    if choice.finish_reason != CUT_OFF:
        cache.save_arrays(path, {"answer": cache.pack_json([endpoint.scrubbed(answer)])})


def _answers(endpoint: Endpoint, questions: list[str]) -> list[str]:
    folder = cache.folder("answers", cache.content_key(endpoint.url.rstrip("/"), endpoint.model))
    folder.mkdir(parents=True, exist_ok=True)
    paths = {q: folder / f"{cache.content_key(GUIDELINE, q)}.safetensors" for q in questions}
    with FileLock(folder / ".lock"):  # two runs must not both pay for a pair
        waiting = [q for q, path in paths.items() if cache.load_arrays(path) is None]
        calls = count(len(waiting), "call")
        print(
            f"{endpoint.model}: {calls} to make, {len(paths) - len(waiting):,} cached",
            file=sys.stderr,
        )
        if len(waiting) > endpoint.max_calls:
            raise Unavailable(f"it needs {calls}, and llm_max_calls is {endpoint.max_calls:,}")
        if waiting:
            with _client(endpoint) as client, ThreadPoolExecutor(endpoint.concurrency) as pool:
                asked = [pool.submit(_ask, client, endpoint, q, paths[q]) for q in waiting]
                try:
                    for done in progress(
                        as_completed(asked), total=len(asked), desc=endpoint.model
                    ):
                        done.result()
                finally:
                    pool.shutdown(cancel_futures=True)
    stored = (cache.load_arrays(paths[question]) for question in questions)
    return [cache.unpack_json(entry["answer"])[0] if entry else "" for entry in stored]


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

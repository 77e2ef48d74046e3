"""The assistant by way of an endpoint: batches that fit its context, within a cap on calls."""

import itertools
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

from lscnb.annotation.readings import Brief, Reading
from lscnb.chat import Endpoint, RequestRefused
from lscnb.errors import LscnbError, Unavailable, count, some, warn
from lscnb.progress import progress
from lscnb.senses.task import Part, Sense, read_answer, write_task

BATCH = 40  # usages: with their answer they fit 4,096 tokens, which is Ollama's default context
SMALLEST_BATCH = 5
ANSWER_TOKENS = 1000
BYTES_OF_A_TOKEN = 3.5

Consent = Callable[[str], bool]  # is told what would be sent, and says whether it may be


def ask_part(endpoint: Endpoint, part: Part, brief: Brief) -> dict[int, Sense]:
    messages = [{"role": "user", "content": write_task([part], brief.language, brief.instruction)}]

    def answer(most_tokens: int | None) -> tuple[dict[int, Sense], bool]:
        reply = endpoint.ask(messages, most_tokens)
        text = reply.text + "\nEND" * (not reply.is_cut_off)
        is_reasoning = reply.is_cut_off and (not reply.text.strip() or "<think" in reply.text)
        return read_answer(text, [part.code]).get(part.code, {}), is_reasoning

    senses, is_reasoning = answer(ANSWER_TOKENS)
    return answer(None)[0] if is_reasoning and not senses else senses


def _calls(readings: Sequence[Reading]) -> int:
    return sum(math.ceil(len(reading.waiting) / BATCH) for reading in readings)


def notice(readings: Sequence[Reading], endpoint: Endpoint, brief: Brief) -> str:
    """Say what reading these words would send, and to whom."""
    usages, calls = sum(len(reading.waiting) for reading in readings), _calls(readings)
    lines = (line for reading in readings for line in reading.part(reading.waiting).usages)
    size = sum(len(line.encode()) + 5 for line in lines) + calls * len(
        write_task([], brief.language)
    )
    return (
        f"This sends up to {count(usages, 'usage')} of {some(r.word.name for r in readings)} to "
        f"{endpoint.host}, for the model {endpoint.model}. That is about "
        f"{round(size / BYTES_OF_A_TOKEN, -2):,.0f} tokens, in {count(calls, 'call')}."
    )


class Asker:
    """One run of calls. It sends nothing until `allow` has had the user's consent."""

    def __init__(self, endpoint: Endpoint, brief: Brief) -> None:
        self.endpoint, self.brief = endpoint, brief
        self._made, self._stop, self._is_allowed = itertools.count(1), Event(), False

    def allow(self, readings: Sequence[Reading], consent: Consent) -> None:
        if (calls := _calls(readings)) > self.endpoint.max_calls:
            raise LscnbError(
                f"The assistant needs {count(calls, 'call')}, and llm_max_calls is "
                f"{self.endpoint.max_calls:,}. Nothing was sent."
            )
        if calls and not consent(notice(readings, self.endpoint, self.brief)):
            raise LscnbError(f"Nothing was sent to {self.endpoint.host}, since you did not agree.")
        self._is_allowed = True

    def _read(self, reading: Reading) -> None:
        """Ask batch by batch, since each may add a sense. A skipped usage is asked for twice.

        Some servers cut a long prompt without a word, so a poor answer halves the batch.
        """
        size, queue, again = BATCH, list(reading.waiting), set()
        while queue and not self._stop.is_set():
            if next(self._made) > self.endpoint.max_calls:
                raise Unavailable(
                    f"llm_max_calls, which is {self.endpoint.max_calls:,}, was reached"
                )
            keys, listed = queue[:size], reading.senses.names
            try:
                answer = ask_part(self.endpoint, reading.part(keys), self.brief)
            except RequestRefused:
                if len(keys) <= SMALLEST_BATCH:
                    raise
                answer = {}
            is_poor = reading.take(keys, listed, answer) < len(keys) / 2
            skipped = [key for key in keys if key not in reading.answers]
            if is_poor and len(keys) > SMALLEST_BATCH:
                size, queue = len(keys) // 2, skipped + queue[len(keys) :]
            elif is_poor and not reading.answers:
                raise Unavailable(f"{self.endpoint.model} does not answer in the form of the task")
            else:
                queue = queue[len(keys) :] + [key for key in skipped if key not in again]
                again.update(skipped)

    def read(self, readings: Sequence[Reading]) -> None:
        """Have several words read at once. Whatever stops that, the answers so far are stored."""
        assert self._is_allowed
        total = sum(len(reading.waiting) for reading in readings)
        bar = progress(total=total, desc=f"{self.endpoint.model} is reading", unit=" usages")
        pool = ThreadPoolExecutor(self.endpoint.concurrency)
        asked = [pool.submit(self._read, reading) for reading in readings]
        try:
            while wait(asked, 0.3).not_done:
                bar.update(sum(len(reading.answers) for reading in readings) - bar.n)
                if any(one.done() and one.exception() for one in asked):
                    self._stop.set()
        finally:
            self._stop.set()
            pool.shutdown(cancel_futures=True)
            bar.close()
            for reading in readings:
                reading.save(self.endpoint.model)
        self._stop.clear()
        kept = sum(len(reading.answers) for reading in readings)
        for error in filter(None, (one.exception() for one in asked)):
            if not isinstance(error, Unavailable):
                raise error
            raise LscnbError(
                f"The assistant stopped, because {error}. Its answers for {kept:,} of "
                f"{count(total, 'usage')} are kept."
            )
        if skipped := [reading.word.name for reading in readings if reading.waiting]:
            warn(
                f"{self.endpoint.model} gave no single sense to {count(total - kept, 'usage')} of "
                f"{some(skipped)}. Those are unsorted."
            )

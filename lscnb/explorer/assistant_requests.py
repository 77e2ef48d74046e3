"""Answers the page's requests to the assistant, for one word or for the leading findings."""

import functools
from typing import Any

from lscnb.annotation.asking import notice
from lscnb.annotation.readings import Brief, Reading
from lscnb.annotation.trial import try_assistant
from lscnb.annotation.workbench import Workbench
from lscnb.chat import Endpoint, check_url
from lscnb.discovery.findings import Discovery
from lscnb.errors import LscnbError, count, some
from lscnb.explorer.views import Answer
from lscnb.study.params import Params

WORDS_AT_ONCE = 4  # findings in one task, which a chat window then still takes


class AssistantRequests:
    """`form` holds the page's fields. Without a `word`, a request is about the next findings."""

    def __init__(
        self, bench: Workbench, params: Params, found: Discovery | None, form: dict
    ) -> None:
        self._bench, self._params, self._found, self._form = bench, params, found, form

    @functools.cached_property
    def _chosen(self) -> tuple[list[str], int]:
        """The words to read, and how many usages of each."""
        if word := self._form.get("word"):
            return [word], self._bench.next_size(word, self._params.llm_usages)
        if self._found is None:
            raise LscnbError("Wait until the scan has finished.")
        words, usages = self._bench.next_to_read(
            self._found, self._params.llm_usages, WORDS_AT_ONCE
        )
        if not words:
            raise LscnbError("The assistant has read all the words that were studied.")
        return words, usages

    def _words(self) -> list[str]:
        return self._chosen[0]

    def _brief(self) -> dict[str, Any]:
        form = self._form
        return {
            "usages": self._chosen[1],
            "senses": [
                line.strip() for line in form.get("senses", "").splitlines() if line.strip()
            ],
            "instruction": " ".join(form["instruction"].split()),
            "language": form["language"].strip() or "English",
        }

    def _endpoint(self) -> Endpoint:
        url, model = self._form["url"].strip(), self._form["model"].strip()
        check_url(url)
        if not model:
            raise LscnbError("Type the model's name, as the server knows it.")
        return Endpoint(url, model, self._params.llm_max_calls, self._params.llm_concurrency)

    def assistant_task(self) -> Answer:
        words = self._words()
        return {"task": self._bench.task(words, **self._brief()), "words": words}

    def assistant_answer(self) -> Answer:
        settled = self._bench.take_answer(self._form["answer"], self._form["chat"])
        said = (f"{count(number, 'usage')} of {word}" for word, number in settled.items())
        return {"said": f"Took the senses of {some(said, 20)}."}

    def assistant_test(self) -> Answer:
        return {"said": try_assistant(self._endpoint(), self._bench.texts.settings)}

    def assistant_notice(self) -> Answer:
        brief = Brief(**self._brief())
        readings = [Reading(self._bench.word(word), brief) for word in self._words()]
        if not any(reading.waiting for reading in readings):
            raise LscnbError("No usage is left to read.")
        return {"notice": notice(readings, self._endpoint(), brief)}

    def assistant_read(self) -> Answer:
        """Send the usages only if the user has agreed to this very notice."""
        words, agreed = self._words(), self._form["agreed"]
        self._bench.ask_assistant(words, self._endpoint(), agreed.__eq__, **self._brief())
        return {"said": f"The assistant has read {some(words)}."}

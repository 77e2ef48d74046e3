"""The client of a language model, for any OpenAI-compatible endpoint. Answers are cached."""

import ipaddress
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from filelock import FileLock
from requests.adapters import HTTPAdapter, Retry

from lscnb import cache
from lscnb.errors import LscnbError, Unavailable

TIMEOUT = 10, 900  # seconds to connect, and to answer: a model on a laptop is slow
BUSY = 408, 429, 500, 502, 503, 504  # statuses after which a call is made again
REFUSED_KEY, REFUSED_REQUEST = (401, 403), (400, 413, 422)

Messages = Sequence[dict[str, str]]


class RequestRefused(Unavailable):
    """The server would not take this request, as when it is longer than the model's context."""


@dataclass(frozen=True)
class Reply:
    text: str
    is_cut_off: bool


def check_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username or parts.query:
        raise LscnbError("Expected an address such as http://localhost:8080/v1, with no key in it.")


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    max_calls: int = 1000
    concurrency: int = 4
    retries: int = 6

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_local(self) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(self.host).is_loopback
        return self.host == "localhost"

    def key(self) -> str:
        """From the environment. OpenAI's own variable is never sent to anybody else."""
        openai_key = os.getenv("OPENAI_API_KEY") if self.host == "api.openai.com" else None
        return (os.getenv("LSCNB_LLM_KEY") or openai_key or "").strip()

    def scrubbed(self, text: str) -> str:
        return text.replace(self.key(), "[key]") if self.key() else text

    def _signed(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Given as `auth`, this also keeps requests from sending a password from .netrc."""
        if self.key():
            request.headers["Authorization"] = f"Bearer {self.key()}"
        return request

    def _post(self, body: dict[str, Any]) -> requests.Response:
        # A call that was sent and not answered may have been paid for, so it is not repeated.
        retry = Retry(self.retries, 1, 0, allowed_methods=None, status_forcelist=BUSY)
        with requests.Session() as session:
            session.trust_env = not self.is_local  # a proxy would take the texts off the machine
            adapter = HTTPAdapter(max_retries=retry.new(backoff_factor=0.5, raise_on_status=False))
            session.mount(address := f"{self.url.rstrip('/')}/chat/completions", adapter)
            options: dict[str, Any] = {"timeout": TIMEOUT, "allow_redirects": False}
            return session.post(address, json=body, auth=self._signed, **options)

    def _failure(self, cause: object, kind: type[Unavailable] = Unavailable) -> Unavailable:
        return kind(f"{self.url} gave no answer ({self.scrubbed(str(cause))[:200]})")

    def _call(self, messages: Messages, settings: dict[str, Any]) -> Reply:
        try:
            response = self._post({"model": self.model, "messages": messages, **settings})
        except (requests.RequestException, ValueError) as error:
            is_dead = isinstance(error, requests.ConnectionError)
            cause = "it cannot be reached, or stopped" if is_dead else type(error).__name__
            raise self._failure(cause) from None  # the error could quote the key
        if response.status_code in REFUSED_KEY:
            raise self._failure("the key in LSCNB_LLM_KEY was refused")
        if response.status_code in REFUSED_REQUEST:
            # Reasoning models refuse a temperature and a limit, and name the one that they mean.
            allowed = {name: value for name, value in settings.items() if name not in response.text}
            if allowed != settings:
                return self._call(messages, allowed)
            raise self._failure(response.text, RequestRefused)
        try:
            [choice, *_] = response.json()["choices"]
            text = str(choice["message"]["content"] or "")
        except (KeyError, TypeError, ValueError):
            raise self._failure(f"status {response.status_code}: {response.text}") from None
        return Reply(self.scrubbed(text), choice.get("finish_reason") == "length")

    def _path(self, messages: Messages) -> Path:
        folder = cache.folder("answers", cache.content_key(self.url.rstrip("/"), self.model))
        return folder / f"{cache.content_key(*(m['content'] for m in messages))}.safetensors"

    def cached(self, messages: Messages) -> Reply | None:
        entry = cache.load_arrays(self._path(messages))
        return Reply(cache.unpack_json(entry["answer"])[0], False) if entry else None

    def ask(self, messages: Messages, most_tokens: int | None = None) -> Reply:
        """Answer from the cache, or else by a call. An answer that was cut off is not kept."""
        (path := self._path(messages)).parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):  # two runs must not both pay for it
            if reply := self.cached(messages):
                return reply
            limit = {"max_tokens": most_tokens} if most_tokens else {}
            reply = self._call(messages, {"temperature": 0, **limit})
            if not reply.is_cut_off:
                cache.save_arrays(path, {"answer": cache.pack_json([reply.text])})
        return reply

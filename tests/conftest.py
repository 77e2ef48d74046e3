import os
import random
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml
from filelock import FileLock
from hypothesis import HealthCheck, settings

from lscnb import cache
from lscnb.collector import collect_rarely

collect_rarely()
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

HAS_GENSIM = find_spec("gensim") is not None  # it cannot be installed on Python 3.14
collect_ignore = (
    [] if HAS_GENSIM else [f"papers/word2vec/test_{name}.py" for name in ("neighbours", "skipgram")]
)

USERS_DATA = os.environ.get("LSCNB_DATA")

TOPICS = {
    "water": ["river", "boat", "fish", "shore", "stream", "wave", "sail", "deep"],
    "money": ["loan", "cash", "debt", "coin", "price", "fund", "tax", "rich"],
    "farm": ["wheat", "plough", "barn", "sheep", "field", "seed", "cart", "hay"],
    "war": ["sword", "army", "fort", "flag", "camp", "shot", "march", "foe"],
}
MARKUP = "<script>window.ran=1</script> $a_b$ and $c_d$"
TARGETS = ["bank", "stock", "field", "charge", "post", "yield"]
GLUE = ["the", "a", "of", "and", "by", "near", "was", "is", "old", "new"]


# Workers start on the longest groups, so that they end together. The second needs no encoder,
# which the first worker trains meanwhile.
FIRST_GROUPS = ["small-study", "lexicons", "test_in_browser", "test_in_jupyterlab", "test_run"]
# These folders' tests index the same few texts, and are about what follows.
SHARING_AN_INDEX = {"annotation", "discovery", "explorer", "report"}


def group_of(item):
    """One worker gets all the tests that need the same slow thing."""
    if "run" in item.fixturenames:
        return "small-study"
    return "lexicons" if item.path.parent.name in ("corpus", "text") else item.path.stem


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    places = {group: place for place, group in enumerate(FIRST_GROUPS)}
    items.sort(key=lambda item: places.get(group_of(item), len(places)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """A folder that all the workers of one session have in common."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session")
def made_once(shared_folder):
    """Gives a named folder, which the first worker to ask for it fills by calling `make`."""

    def get(name, make):
        folder, done = shared_folder / name, shared_folder / f"{name}.done"
        with FileLock(shared_folder / f"{name}.lock"):
            if not done.exists():
                make(folder)
                done.touch()
        return str(folder)

    return get


@pytest.fixture(scope="session")
def share_indexes(shared_folder):
    """Links the present cache to the session's indexes and lexicons, and to nothing else."""

    def link():
        cache.folder().mkdir(parents=True)
        for kind in ("index", "lexicons"):
            (shared_folder / kind).mkdir(exist_ok=True)
            cache.folder(kind).symlink_to(shared_folder / kind)

    return link


@pytest.fixture(autouse=True)
def temporary_folders(tmp_path, monkeypatch, request, share_indexes):
    monkeypatch.setenv("LSCNB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("LSCNB_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    if request.path.parent.name in SHARING_AN_INDEX:
        share_indexes()


@pytest.fixture
def released(monkeypatch):
    """The real benchmarks, for those who have them in LSCNB_DATA."""
    if not (USERS_DATA and Path(USERS_DATA, "dwug_en").exists()):
        pytest.skip("LSCNB_DATA, an absolute path, does not hold the benchmarks")
    monkeypatch.setenv("LSCNB_DATA", USERS_DATA)
    return Path(USERS_DATA)


@pytest.fixture(scope="session")
def make_model(tmp_path_factory):
    """A small BERT with random weights. Unknown words fall apart into letters."""

    def make(depth=4, seed=0, folder=None):
        import torch
        from transformers import BertConfig, BertModel, BertTokenizer

        folder = folder or tmp_path_factory.mktemp("models") / f"tiny{depth}"
        letters = "abcdefghijklmnopqrstuvwxyz0123456789"
        words = [*GLUE, *TARGETS, *(word for topic in TOPICS.values() for word in topic)]
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,[]", *words, *letters]
        pieces = list(dict.fromkeys(pieces + [f"##{letter}" for letter in letters]))
        vocabulary = {piece: number for number, piece in enumerate(pieces)}
        BertTokenizer(vocab=vocabulary, model_max_length=48).save_pretrained(folder)
        torch.manual_seed(seed)
        config = BertConfig(
            vocab_size=len(pieces),
            hidden_size=32,
            num_hidden_layers=depth,
            num_attention_heads=2,
            intermediate_size=64,
            max_position_embeddings=48,
            initializer_range=0.2,
        )
        BertModel(config).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def model(make_model, made_once):
    return made_once("tiny4", lambda folder: make_model(folder=folder))


def sentence(rng, topic, word):
    around = [rng.choice(TOPICS[topic] if rng.random() < 0.6 else GLUE) for _ in range(8)]
    return " ".join([*around[:4], word, *around[4:]]).capitalize() + "."


@pytest.fixture(scope="session")
def make_labelled():
    """Usages of every target in every topic, with the topic as their sense."""

    def make(rng, per_sense=12):
        rows = [
            (word, "1900", sentence(rng, topic, word), topic)
            for word in TARGETS
            if word != "field"  # which is also a farm word
            for topic in TOPICS
            for _ in range(per_sense)
        ]
        return pd.DataFrame(rows, columns=["lemma", "period", "context", "sense"])

    return make


@pytest.fixture(scope="session")
def sense_encoder(made_once, model, make_labelled):
    """The small BERT, trained to tell the four topics apart."""

    def make(folder):
        from lscnb.training import train

        data = [make_labelled(random.Random(0), 25)]
        # With bfloat16, which only some processors have, it would come out as another encoder.
        train(folder, base=model, data=data, tokens=300_000, precision="float32")

    return made_once("tiny-senses", make)


@pytest.fixture
def usages():
    """Three words with twelve usages in each of two periods."""
    rng, rows = random.Random(0), []
    for lemma in ("bank", "stock", "post"):
        for period, topic in (("1850", "water"), ("2000", "money")):
            for number in range(12):
                text = sentence(rng, topic if lemma == "bank" else "farm", lemma)
                start = text.index(lemma)
                rows.append((lemma, period, f"{period}-{number}", text, start, start + len(lemma)))
    return pd.DataFrame(rows, columns=["lemma", "period", "id", "context", "start", "end"])


@pytest.fixture(scope="session")
def corpus_folder(tmp_path_factory):
    """Twenty-four dated texts on four topics. "bank" moves from water to money in 1900."""
    folder, rng = tmp_path_factory.mktemp("corpora") / "letters", random.Random(1)
    folder.mkdir()
    for year in range(1840, 1960, 5):
        topics = {"bank": "water" if year < 1900 else "money", "stock": "farm", "charge": "war"}
        topics |= {"post": "war", "yield": "farm"}
        lines = [sentence(rng, topic, word) for word, topic in topics.items() for _ in range(12)]
        (folder / f"letter-{year}.txt").write_text("\n".join(lines))
    return folder


@pytest.fixture
def server():
    """A web server on loopback. Set `answer` to a function of the request's handler."""
    state = SimpleNamespace(answer=None, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def serve(self):
            state.requests.append((self.command, self.path, dict(self.headers)))
            state.answer(self)

        def reply(self, body=b"", status=200, headers=None, length=None):
            self.send_response(status)
            for name, value in {"Content-Length": length or len(body), **(headers or {})}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        def log_message(self, *_):
            pass

        do_GET = do_HEAD = do_POST = do_CONNECT = serve

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{running.server_port}"
        state.stop = lambda: (running.shutdown(), running.server_close())
        yield state
        running.shutdown()


@pytest.fixture(scope="session")
def small_params(tmp_path_factory, model, sense_encoder, corpus_folder):
    """A whole study in seconds. Its benchmark's sentences end in what could be taken for markup."""
    import lscnb
    from lscnb.corpus.wug import write_wug

    def first_line(year):
        return (corpus_folder / f"letter-{year}.txt").read_text().splitlines()[0]

    root = tmp_path_factory.mktemp("study")
    planted = lscnb.plant(lscnb.read_corpus(corpus_folder), words=6, per_period=8)
    usages = planted.usages.assign(context=planted.usages["context"] + f" {MARKUP}")
    write_wug(replace(planted, usages=usages), root / "mine")
    for part in ("noun", "verb", "adj", "adv"):
        (root / f"index.{part}").write_text("bank n 2 0\nstock n 1 0\n")
        (root / f"{part}.exc").write_text("")
    return {
        "benchmarks": [str(root / "mine")],
        "models": [model, "bert", sense_encoder],
        "language": "la",  # which has no BERT
        "workers": 1,
        "w2v_corpus": str(corpus_folder),
        "w2v_whole_period": "1920-1959",
        "w2v_sample_period": "1920-1959",
        "w2v_first_year": 1880,
        "w2v_period_years": 40,
        "w2v_sample_size": 500,
        "w2v_dimensions": 8,
        "w2v_max_epochs": 2,
        "w2v_word": "bank",
        "w2v_change_period": "1840-1879",
        "w2v_change_min_count": 10,
        "wordnet": str(root),
        "corpus": str(corpus_folder),
        "periods": 40,
        "words": ["bank", "stock", "radio"],
        "usages_per_period": 12,
        "min_usages": 3,
        "choose_on": ["half"],
        "examples": [f"bank/river = {first_line(1840)}", f"bank/money = {first_line(1955)}"],
    }


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def run(small_params):
    """The folder that `lscnb run` writes for the small study."""
    root = Path(small_params["wordnet"])
    (root / "params").mkdir()
    (root / "params/small.yaml").write_text(yaml.dump(small_params))
    env = os.environ | {"LSCNB_CACHE": str(root / "cache"), "LSCNB_DATA": str(root / "data")}
    command = [sys.executable, "-m", "lscnb", "run", "small"]
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() == "runs/small/report.html"
    assert "(12 of 12)" in done.stderr and "This study follows words" in done.stderr
    return root / "runs/small"


@pytest.fixture(scope="module")  # no longer, since Playwright holds the thread's event loop
def browser():
    """Headless Chromium: the one named by CHROMIUM, or else found on the path."""
    from playwright.sync_api import sync_playwright

    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=path) as launched:
        yield launched


@pytest.fixture
def browser_page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        yield context.new_page()

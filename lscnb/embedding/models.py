"""The catalogue of models, and how a name becomes a fixed revision of one."""

import functools
import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lscnb.cache import content_key, file_key
from lscnb.embedding.devices import cpu_is_x86, device_kind, int8_as_run
from lscnb.embedding.sense_folder import SHIPPED, is_sense_encoder, read_card
from lscnb.errors import LscnbError, Unavailable, nearest, some, unknown
from lscnb.progress import download_progress

PRECISIONS = ("auto", "float32", "bfloat16", "int8")
DOWNLOAD_ADVICE = "; check the name and the connection, or give a folder that holds the model"
TRAINING_DATA = (
    "trained on SemCor (Miller et al., 1993), WordNet (Miller, 1995), AM2iCo (Liu et al., 2021), "
    "MCL-WiC (Martelli et al., 2021) and XL-WiC (Raganato et al., 2020)"
)
_MINILM = "the MiniLM of Reimers and Gurevych (2020)"
_CLASSES = ", with word classes learnt from the PUD treebanks (Zeman et al., 2017)"
_LABELS = ", and on usages that a language model labelled"
_XLMR = "the XLM-R of Conneau et al. (2020)"


@dataclass(frozen=True)
class ModelEntry:
    label: str
    source: str | dict[str, str]  # a hub id, or one per language
    citation: str
    about: str = ""  # only a sense encoder of ours has it; its weights are in the folder `source`


def _ours(name: str, about: str, base: str, more: str = "") -> dict[str, ModelEntry]:
    citation = f"lscnb's adapters over {base}, for non-commercial use only, {TRAINING_DATA}{more}"
    return {name: ModelEntry(name, name, citation, about)}


MODELS = {
    "bert": ModelEntry(
        "BERT",
        {
            "en": "google-bert/bert-base-uncased",
            "de": "google-bert/bert-base-german-cased",
            "sv": "af-ai-center/bert-base-swedish-uncased",
            "es": "dccuchile/bert-base-spanish-wwm-uncased",
            "ru": "DeepPavlov/rubert-base-cased",
            "no": "NbAiLab/nb-bert-base",
            "zh": "google-bert/bert-base-chinese",
        },
        "Devlin et al. (2019)",
    ),
    "mbert": ModelEntry(
        "mBERT", "google-bert/bert-base-multilingual-cased", "Devlin et al. (2019)"
    ),
    "xlmr": ModelEntry("XLM-R", "FacebookAI/xlm-roberta-base", "Conneau et al. (2020)"),
    "xl-lexeme": ModelEntry("XL-LEXEME", "pierluigic/xl-lexeme", "Cassotti et al. (2023)"),
    **_ours("sense-small", "lscnb's quick model for telling senses apart", _MINILM),
    **_ours("sense-base", "lscnb's larger model for telling senses apart", _XLMR),
    **_ours("sense-small-2", "lscnb's quick model for noticing new senses", _MINILM, _CLASSES),
    **_ours("sense-base-2", "lscnb's larger model, as taught by sense-large", _XLMR),
    **_ours("sense-large", "lscnb's first large model for telling senses apart", _XLMR),
    **_ours(
        "sense-large-2", "lscnb's default, best at telling senses apart", _XLMR, _LABELS + _CLASSES
    ),
}

SENSE_ENCODERS = tuple(name for name, entry in MODELS.items() if entry.about)
# An uncased tokenizer strips accents unless it is told not to, but å, ä and ö are letters.
NEEDS_ITS_ACCENTS = {"af-ai-center/bert-base-swedish-uncased"}

_MODEL_FILES = {".json", ".safetensors", ".bin", ".model", ".txt"}
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


@dataclass(frozen=True)
class Model:
    """One revision of an encoder: a hub commit, or the hash of a folder's files.

    A sense encoder gives one vector a usage, so its depth is 1.
    """

    source: str
    revision: str
    depth: int
    local: bool
    precision: str = "auto"
    tells_senses: bool = False  # whether it is a sense encoder

    @property
    def key(self) -> str:
        """What its vectors depend on."""
        key = f"{self.revision}-accents" if self.source in NEEDS_ITS_ACCENTS else self.revision
        precision = int8_as_run() if self.precision == "int8" else self.precision
        return key if precision == "auto" else f"{key}-{precision}"

    def on(self, device: str) -> "Model":
        """As it runs on a device, where "auto" may be a reduced precision, whose vectors differ."""
        if self.precision != "auto":
            return self
        kind = device_kind(device)
        if kind == "cuda":
            return replace(self, precision="float16")
        is_quicker = kind == "cpu" and self.tells_senses and cpu_is_x86()
        return replace(self, precision="int8") if is_quicker else self


def check_model_name(name: str) -> str:
    """Refuse what can be neither a catalogue name, a folder nor a hub id."""
    if name in MODELS or Path(name).expanduser().is_dir():
        return name
    if "/" not in name and (match := nearest(name, MODELS, cutoff=0.74)):
        raise LscnbError(f"Unknown model {name!r}. Did you mean {match!r}?")
    if not _HUB_ID.fullmatch(name):
        raise LscnbError(f"The model {name!r} is not a folder, a hub id or one of {some(MODELS)}.")
    return name


def model_source(name: str, language: str | None = None) -> str:
    """The hub id or folder that a model's name stands for."""
    source = MODELS[name].source if name in MODELS else check_model_name(name)
    if isinstance(source, str):
        return source
    if not language:
        raise LscnbError(
            f"The model {name!r} depends on the language. Use 'mbert', which needs none. Or give "
            f"language= or --language, as one of {some(source)}."
        )
    if language not in source:
        raise Unavailable(f"the catalogue has no {MODELS[name].label} for language {language!r}")
    return source[language]


def model_folder(source: str) -> Path:
    """Our own encoders go by name, so that each machine of a cluster finds its own copy."""
    return SHIPPED / source if source in SENSE_ENCODERS else Path(source).expanduser()


def resolve_model(name: str, language: str | None = None, precision: str = "auto") -> Model:
    """Pin a model. A downloaded revision is kept, so that this needs no network again."""
    if precision not in PRECISIONS:
        raise unknown("precision", precision, PRECISIONS)
    source = model_source(str(name), language)
    folder = model_folder(source)
    if not folder.is_dir():
        return hub_model(source, precision=precision)
    folder = folder.resolve()
    files = sorted(path for path in folder.iterdir() if path.suffix in _MODEL_FILES)
    revision = content_key([(f.name, _hash_once(f, f.stat().st_mtime_ns)) for f in files])
    if is_sense_encoder(folder):
        source = source if source in SENSE_ENCODERS else str(folder)
        return Model(source, revision, 1, True, precision, tells_senses=True)
    return Model(str(folder), revision, _depth(folder / "config.json"), True, precision)


def hub_model(source: str, revision: str | None = None, precision: str = "auto") -> Model:
    config = hub_file(source, "config.json", revision)
    return Model(source, config.parent.name, _depth(config), False, precision)


def pinned_model(source: str, revision: str, precision: str = "auto") -> Model:
    """The very model that a sense encoder was trained with."""
    if not Path(source).is_absolute():
        return hub_model(source, revision, precision)
    model = resolve_model(source, precision=precision) if Path(source).is_dir() else None
    if model is None or model.revision != revision:
        raise LscnbError(
            f"The sense encoder needs the model in {source}, which is gone or changed."
        )
    return model


def is_downloaded(source: str, revision: str | None = None) -> bool:
    from huggingface_hub import try_to_load_from_cache

    if is_sense_encoder(model_folder(source)):
        card = read_card(model_folder(source))
        source, revision = card.base, card.revision
    cached = (try_to_load_from_cache(source, name, revision=revision) for name in _WEIGHTS)
    return Path(source).expanduser().is_dir() or any(isinstance(path, str) for path in cached)


def download_weights(model: Model) -> None:
    """Fetch the file that transformers will load, and show its size and progress."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    if model.local or is_downloaded(model.source, model.revision):
        return
    bar: Any = download_progress(Path(model.source).name)
    for name in _WEIGHTS:
        try:
            hf_hub_download(model.source, name, revision=model.revision, tqdm_class=bar)
        except RemoteEntryNotFoundError:
            continue
        except download_errors() as error:
            raise not_downloaded(model.source) from error
        return


def hub_file(source: str, name: str, revision: str | None = None) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(source, name, revision=revision)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(source, name, revision=revision))
    except download_errors() as error:
        raise not_downloaded(source) from error


def download_errors() -> tuple[type[Exception], ...]:
    """List the errors of a failed download, with those of whichever HTTP client the hub uses."""
    from huggingface_hub.errors import HfHubHTTPError

    return OSError, *HfHubHTTPError.__bases__


def not_downloaded(source: str) -> Unavailable:
    return Unavailable(f"{source} could not be downloaded from huggingface.co{DOWNLOAD_ADVICE}")


@functools.cache
def _hash_once(path: Path, modified: int) -> str:
    return file_key(path)


def _depth(config_path: Path) -> int:
    try:
        config = json.loads(config_path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise LscnbError(f"{config_path} is missing or not JSON: not a model folder.") from error
    for name in ("num_hidden_layers", "n_layers", "num_layers", "n_layer"):
        if name in config:
            return int(config[name])
    raise LscnbError(f"{config_path} does not say how many layers the model has.")

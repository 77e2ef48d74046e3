import json
import os
import shutil
import threading

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer, DistilBertConfig, DistilBertModel

from lscnb import LscnbError, embed
from lscnb.embedding import encoder
from lscnb.embedding.models import model_source, resolve_model
from lscnb.embedding.products import onednn_works
from lscnb.errors import InputWarning, Unavailable

XLMR = "FacebookAI/xlm-roberta-base"


def one(text, target):
    start = text.index(target)
    return pd.DataFrame(
        {"lemma": ["w"], "context": text, "start": start, "end": start + len(target)}
    )


def plain(network, ids, pooled):
    """One sentence through transformers' own forward pass."""
    with torch.no_grad():
        states = network(torch.tensor([ids]), output_hidden_states=True).hidden_states[1:]
    return torch.stack([layer[0, pooled].mean(0) for layer in states]).numpy()


def plain_usage(source, text, start, end):
    encoding = AutoTokenizer.from_pretrained(source)(text)
    pooled = sorted({encoding.char_to_token(place) for place in range(start, end)})
    return plain(AutoModel.from_pretrained(source), encoding["input_ids"], pooled)


@pytest.fixture
def encoded(monkeypatch):
    """The number of usages in each call of the model."""
    sizes, encode = [], encoder.Encoder.encode

    def counting(self, tokens, *rest):
        sizes.append(len(tokens))
        return encode(self, tokens, *rest)

    monkeypatch.setattr(encoder.Encoder, "encode", counting)
    return sizes


@pytest.mark.parametrize("architecture", ["packed", "padded"])
def test_vectors_equal_the_plain_forward_pass(model, architecture):
    if architecture == "padded":
        AutoTokenizer.from_pretrained(model).save_pretrained("other")
        config = DistilBertConfig(vocab_size=200, dim=16, n_layers=2, n_heads=2, hidden_dim=32)
        DistilBertModel(config).save_pretrained("other")
        model = "other"
    cases = [
        ("the bank", "bank"),
        ("a deep riverbank of the old river", "riverbank"),
        ("the bank", "the"),
    ]
    usages = pd.concat([one(*case) for case in cases])
    expected = [plain_usage(model, *row) for row in usages[["context", "start", "end"]].to_numpy()]
    np.testing.assert_allclose(embed(usages, model).of("w"), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("before", "after", "kept"), [(100, 100, (22, 23)), (100, 2, (43, 2)), (1, 99, (1, 44))]
)
def test_a_long_context_is_windowed_around_its_target(model, before, after, kept):
    def vector(before, after):
        return embed(one("old " * before + "bank" + " new" * after, "bank"), model).of("w")

    np.testing.assert_allclose(vector(before, after), vector(*kept), atol=1e-5)


def test_special_tokens_in_a_text_are_text(model):
    written, spaced = (embed(one(t, "bank"), model).of("w") for t in ("[SEP] bank", "[ sep ] bank"))
    np.testing.assert_allclose(written, spaced, atol=1e-5)


def test_an_erased_target_is_kept_and_reported_every_time(model):
    for _ in range(2):
        with pytest.warns(InputWarning, match="drops the target of 1 usage"):
            assert np.isfinite(embed(one("the \u200b bank", "\u200b"), model).of("w")).all()


def test_a_target_that_is_read_as_the_unknown_token_is_reported(model):
    usages = pd.concat([one("the 鍵 bank", "鍵"), one("the old bank", "bank")])
    with pytest.warns(InputWarning, match="target of 1 usage"):
        embed(usages, model)


def test_only_new_usages_are_embedded(model, usages, encoded):
    first = embed(usages[:30], model).of("bank")
    assert sum(encoded) == 30
    again = embed(usages[::-1], model)
    np.testing.assert_array_equal(again.of("bank")[::-1], first)
    assert sum(encoded) == 72


def test_a_small_request_is_shared_among_the_cores(model, usages, monkeypatch, tmp_path):
    expected = embed(usages, model).of("post")
    monkeypatch.setenv("LSCNB_CACHE", str(tmp_path / "fresh"))
    together, encode = threading.Barrier(2, timeout=60), encoder.Encoder.encode
    met = set()

    def meeting(self, *arguments):
        if threading.get_ident() not in met:
            met.add(threading.get_ident())
            together.wait()
        return encode(self, *arguments)

    monkeypatch.setattr(encoder.Encoder, "encode", meeting)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    monkeypatch.setattr(torch, "set_num_threads", lambda _: None)
    np.testing.assert_array_equal(embed(usages, model, device="cpu").of("post"), expected)
    assert len(met) == 2 and len(list(tmp_path.glob("fresh/*/vectors/*/*/*"))) == 3


def test_two_sense_encoders_stay_loaded_beside_another_model(model, sense_encoder):
    models = [resolve_model(sense_encoder, precision=p) for p in ("float32", "bfloat16")]
    models.append(resolve_model(model))
    loaded = [encoder.load_encoder(each) for each in models]
    assert all(encoder.load_encoder(m) is first for m, first in zip(models, loaded, strict=True))


def test_a_changed_model_is_another_model(make_model, usages):
    first, second = (embed(usages, make_model(2, seed)).of("bank") for seed in (1, 2))
    assert not np.allclose(first, second)


@pytest.mark.parametrize("damage", [lambda b: b[:100], lambda b: b[:-2000] + bytes(2000)])
def test_a_damaged_entry_is_computed_again(model, usages, tmp_path, damage):
    expected = embed(usages, model).of("bank")
    for path in tmp_path.glob("cache/*/vectors/*/*/*"):
        path.write_bytes(damage(path.read_bytes()))
    np.testing.assert_allclose(embed(usages, model).of("bank"), expected, atol=1e-5)


def test_batches_shrink_when_memory_runs_out(model, usages, monkeypatch):
    pool = encoder.Encoder._pool

    def cramped(self, batch, *rest):
        if len(batch) > 5:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return pool(self, batch, *rest)

    monkeypatch.setattr(encoder.Encoder, "_pool", cramped)
    expected = plain_usage(model, *usages.loc[0, ["context", "start", "end"]])
    np.testing.assert_allclose(embed(usages, model).of("bank")[0], expected, atol=1e-4)


def test_bad_usages_and_names(model, usages):
    with pytest.raises(LscnbError, match="Rows 3 lack"):
        embed(usages.assign(end=usages["end"] + 900 * (usages.index == 3)), model)
    with pytest.raises(Unavailable, match="no BERT for language 'la'"):
        model_source("bert", "la")
    assert model_source("bert", "de") == "google-bert/bert-base-german-cased"


@pytest.mark.hub
def test_xlmr_offsets_with_a_bare_boundary_and_an_ellipsis():
    text, tokenizer = "Well… we saw varsel there.", AutoTokenizer.from_pretrained(XLMR)
    ids = tokenizer(text)["input_ids"]
    pieces = tokenizer.convert_ids_to_tokens(ids)
    first, last = pieces.index("▁saw") + 1, pieces.index("▁there")
    assert pieces[first] == "▁" and "".join(pieces[first:last]) == "▁varsel"
    expected = plain(AutoModel.from_pretrained(XLMR), ids, list(range(first, last)))
    np.testing.assert_allclose(embed(one(text, "varsel"), XLMR).of("w")[0], expected, atol=1e-3)


@pytest.mark.hub
def test_xl_lexemes_recipe_on_xlmr_laid_out_the_same_way(tmp_path):
    tokenizer, network = AutoTokenizer.from_pretrained(XLMR), AutoModel.from_pretrained(XLMR)
    tokenizer.add_tokens(["<t>", "</t>"])
    network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    tokenizer.save_pretrained("lexeme"), network.config.save_pretrained("lexeme")
    torch.save(network.state_dict(), "lexeme/pytorch_model.bin")
    (tmp_path / "lexeme/sentence_bert_config.json").write_text(json.dumps({"max_seq_length": 16}))
    texts = ["The plane left.", "one " * 30 + "plane two two"]
    vectors = embed(pd.concat([one(text, "plane") for text in texts]), "lexeme").of("w")
    (tmp_path / "lexeme/pytorch_model.bin").unlink()  # a gigabyte
    # Each side of a long context keeps (16 - 2 - 3) // 2 = 5 tokens.
    expected = ["▁The <t> ▁plane </t> ▁left .", "▁one " * 5 + "<t> ▁plane </t> ▁two ▁two"]
    for vector, pieces in zip(vectors, expected, strict=True):
        ids = tokenizer.convert_tokens_to_ids(["<s>", *pieces.split(), "</s>"])
        np.testing.assert_allclose(vector, plain(network, ids, slice(None)), atol=1e-3)


def test_the_model_stops_at_the_deepest_layer_asked_for(model, usages, tmp_path):
    shallow = embed(usages, model, layers="sum:1,2")
    assert shallow.missing(["bank"], 2) == [] and len(shallow.missing(["bank"], 3)) == 24
    expected = plain_usage(model, *usages.loc[0, ["context", "start", "end"]])
    np.testing.assert_allclose(shallow.of("bank", [1, 2])[0], expected[:2], atol=1e-4)
    np.testing.assert_allclose(shallow.of("bank")[0], expected, atol=1e-4)


def test_a_sentence_with_several_targets_is_run_once(model, monkeypatch):
    batches, pool = [], encoder.Encoder._pool
    monkeypatch.setattr(
        encoder.Encoder, "_pool", lambda self, b, *rest: batches.append(b) or pool(self, b, *rest)
    )
    embed(pd.concat([one("the bank", word).assign(lemma=word) for word in ("the", "bank")]), model)
    assert [len(batch) for batch in batches] == [1]


@pytest.mark.parametrize("packed", [True, False])
def test_bfloat16_is_close_and_is_cached_apart(model, usages, monkeypatch, packed):
    monkeypatch.setattr(encoder.packed, "supports", lambda config: packed)
    exact, quick = (embed(usages, model, precision=p).of("bank") for p in ("auto", "bfloat16"))
    assert 1e-4 < np.abs(exact - quick).mean() < 0.05


needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@needs_cuda
@pytest.mark.parametrize(("precision", "gap"), [("float32", 1e-4), ("auto", 0.03)])
def test_cuda_vectors_equal_the_plain_forward_pass_on_the_cpu(model, usages, precision, gap):
    usages = pd.concat([usages[:8].assign(lemma="w"), one("the bank", "bank")])
    expected = [plain_usage(model, *row) for row in usages[["context", "start", "end"]].to_numpy()]
    found = embed(usages, model, device="cuda", precision=precision).of("w")
    np.testing.assert_allclose(found, expected, atol=gap)


@pytest.mark.parametrize("device", ["cuda:2", "cuda:", "cuda:first", "cpu:-1", "gpu"])
def test_a_device_that_is_not_there_is_named(monkeypatch, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert encoder.choose_device("cuda:1") == torch.device("cuda", 1)
    with pytest.raises(LscnbError, match=f"no device '{device}' .* cpu, cuda, cuda:0, cuda:1"):
        encoder.choose_device(device)


@pytest.mark.parametrize(
    ("kind", "precision"), [("cuda", "float16"), ("mps", "auto"), ("cpu", "auto")]
)
def test_half_precision_is_for_cuda_alone(model, monkeypatch, kind, precision):
    monkeypatch.setattr("lscnb.embedding.models.device_kind", lambda _: kind)
    assert resolve_model(model).on("auto").precision == precision


@pytest.mark.parametrize("changed", [None, lambda states, *_: states], ids=["gone", "other answer"])
def test_if_torchs_private_operators_change_the_public_ones_serve(model, monkeypatch, changed):
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", changed)
    monkeypatch.setattr("lscnb.embedding.products.onednn_works", onednn_works.__wrapped__)
    encoder._load_plain_encoder.cache_clear()
    found = embed(one("the old bank", "bank"), model).of("w")[0]
    np.testing.assert_allclose(found, plain_usage(model, "the old bank", 8, 12), atol=1e-4)


def test_the_targets_of_a_long_text_share_a_sense_encoders_windows(sense_encoder):
    loaded, text = encoder.load_encoder(resolve_model(sense_encoder)), "old bank " * 100
    tokens = loaded.tokenise([(text, start, start + 4) for start in range(4, len(text), 9)])
    words = {loaded.tokenizer.decode([usage.ids[i] for i in usage.pooled]) for usage in tokens}
    assert words == {"bank"} and len({usage.ids for usage in tokens}) < 10


def test_a_model_that_needs_its_accents_keeps_them(model, monkeypatch):
    def first_token():
        return encoder.load_parts(resolve_model(model))[0].tokenize("Å")[0]

    assert first_token() == "a"
    monkeypatch.setattr(encoder, "NEEDS_ITS_ACCENTS", {model})
    assert first_token() == "[UNK]"  # this small vocabulary has no å


def test_a_checkpoint_whose_weights_do_not_load_is_refused(model):
    for name in ("prefixed", "truncated"):
        shutil.copytree(model, name)
    weights = load_file("prefixed/model.safetensors")
    renamed = {f"module.{key}": value for key, value in weights.items()}
    save_file(renamed, "prefixed/model.safetensors", {"format": "pt"})
    os.truncate("truncated/model.safetensors", 20_000)
    with pytest.raises(LscnbError, match=r"lacks \d+ weights .* such as module\."):
        embed(one("the bank", "bank"), "prefixed")
    with pytest.raises(LscnbError, match="weights of .*truncated cannot be read"):
        embed(one("the bank", "bank"), "truncated")


def test_a_target_that_the_tokenizer_does_not_know_is_counted(model):
    with pytest.warns(InputWarning, match="1 usage or does not know it"):
        embed(pd.concat([one("the банк", "банк"), one("the bank", "bank")]), model)


def test_half_precision_on_cuda_is_cached_apart(model, monkeypatch):
    monkeypatch.setattr("lscnb.embedding.devices._may_have_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    resolved = resolve_model(model)
    assert resolved.on("cpu").key == resolved.key
    assert resolved.on("auto").key == f"{resolved.key}-float16"

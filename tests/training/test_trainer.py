import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.numpy import load_file

import lscnb
from lscnb.embedding.encoder import load_adapters, load_parts
from lscnb.embedding.head import load_head
from lscnb.embedding.models import resolve_model
from lscnb.training import average, train
from lscnb.training.steps import rate_factor
from lscnb.training.swaps import replace_words

WEIGHTS = ["adapter_model.safetensors", "head.safetensors"]


def test_a_tiny_model_learns_to_tell_senses_apart(sense_encoder, make_labelled):
    usages = lscnb.read_usages(make_labelled(random.Random(99)))
    vectors = lscnb.embed(usages, sense_encoder)
    own, senses = vectors.of("bank")[:, 0], vectors.usages_of("bank")["sense"].to_numpy()
    same, distance = senses[:, None] == senses, 1 - own @ own.T
    assert distance[same].mean() < 0.15 and distance[~same].mean() > 0.4


def test_a_killed_run_resumes_to_the_same_weights(model, make_labelled):
    make_labelled(random.Random(0)).to_csv("senses.csv", index=False)
    options = {"base": model, "data": ["senses.csv"], "tokens": 20_000}
    program = (
        "from lscnb.training import steps, train; steps.CHECKPOINT_SECONDS = 0.05; "
        f"train('resumed', **{options!r})"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as training:
        while not list(Path("resumed").glob(".checkpoint-*")):
            assert training.poll() is None
            time.sleep(0.02)
        training.kill()
    assert not Path("resumed/head.safetensors").exists()
    train("resumed", **options)
    train("whole", **options)
    for name in WEIGHTS:
        assert Path("resumed", name).read_bytes() == Path("whole", name).read_bytes()
    assert not list(Path("resumed").glob(".checkpoint-*"))


def test_an_encoder_is_trained_further_and_its_old_vectors_are_not_served(
    sense_encoder, make_labelled
):
    table = make_labelled(random.Random(1))
    usages = lscnb.read_usages(table)
    shutil.copytree(sense_encoder, "mine")
    before = lscnb.embed(usages, "mine").of("bank")
    card = train("further", base="mine", data=[table], tokens=3000)
    for name in WEIGHTS:
        shutil.copy(f"further/{name}", "mine")
    assert 0 < np.abs(lscnb.embed(usages, "mine").of("bank") - before).max() < 0.2
    assert len(card.data) == 2 and card.settings["trained_further_from"] == "mine"


def test_a_later_stage_holds_out_the_same_pairs_whatever_its_seed(model, make_labelled):
    options = {"data": [make_labelled(random.Random(0))], "tokens": 1, "precision": "float32"}
    first = train("first", base=model, **options).held_out
    second = train("second", base="first", seed=1, **options).held_out
    assert second["pairs"] == first["pairs"]
    assert second["auc_before"] == pytest.approx(first["auc_after"], abs=0.002)


def test_a_vector_is_the_head_of_the_last_four_layers(sense_encoder, model):
    tokenizer, network = load_parts(resolve_model(model))
    network = load_adapters(network, Path(sense_encoder)).eval()
    with torch.no_grad():
        layers = network(
            **tokenizer("the old bank", return_tensors="pt"), output_hidden_states=True
        )
        mean = torch.stack(layers.hidden_states[-4:]).mean(dim=0)[0, 3]
        expected = load_head(Path(sense_encoder, "head.safetensors"))(mean).numpy()
    usage = pd.DataFrame({"lemma": ["bank"], "context": "the old bank", "start": 8, "end": 12})
    vectors = lscnb.embed(usage, sense_encoder, precision="float32")
    assert vectors.of("bank")[0, 0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[:6], "too small to train on"),
        (lambda table: table.assign(sense="one"), "and 0 with different senses"),
        (lambda table: table.drop(columns="sense"), "has no column 'sense'"),
        (lambda table: "semcore", "is not a file, a folder or one of semcor"),
    ],
)
def test_unusable_data_is_refused_before_any_training(model, make_labelled, change, message):
    with pytest.raises(lscnb.LscnbError, match=message):
        train("out", base=model, data=[change(make_labelled(random.Random(0)))])
    assert not Path("out").exists()


def test_a_finished_encoder_is_never_overwritten(sense_encoder, model, make_labelled):
    before = load_file(Path(sense_encoder, "head.safetensors"))["linear.bias"]
    with pytest.raises(lscnb.LscnbError, match="already holds an encoder"):
        train(sense_encoder, base=model, data=[make_labelled(random.Random(0))])
    assert (load_file(Path(sense_encoder, "head.safetensors"))["linear.bias"] == before).all()


def test_a_student_learns_its_teachers_senses_from_text_without_labels(
    sense_encoder, make_model, make_labelled, corpus_folder
):
    table = make_labelled(random.Random(2), 4).drop(columns="period")
    options = {"teacher": sense_encoder, "texts": [corpus_folder], "tokens": 90_000}
    train("student", base=make_model(2), data=[table], **options)
    usages = lscnb.read_usages(make_labelled(random.Random(3)))
    student, teacher = (lscnb.embed(usages, m).of("bank") for m in ("student", sense_encoder))
    assert (student * teacher).sum(axis=2).mean() > 0.6


def test_a_deep_model_is_cut_off_and_only_its_upper_layers_are_adapted(make_model, make_labelled):
    model = make_model(24)
    card = train("deep", base=model, data=[make_labelled(random.Random(0))], tokens=3000)
    adapters = load_file("deep/adapter_model.safetensors")
    assert (card.layers, card.window) == (16, 48)
    assert {int(name.split(".")[4]) for name in adapters} == set(range(6, 16))

    # The whole network, with the same weights, passes through the same states on its way up.
    tokenizer, network = load_parts(resolve_model(model))
    for name in [name for name in adapters if "lora_A" in name]:
        down, up = (adapters[name.replace("_A", side)].astype("float32") for side in ("_A", "_B"))
        layer = network.get_submodule(name.removeprefix("base_model.model.").split(".lora")[0])
        layer.weight.data += 2 * torch.from_numpy(up @ down)
    with torch.no_grad():
        inputs = tokenizer("the old bank", return_tensors="pt")
        states = network.eval()(**inputs, output_hidden_states=True).hidden_states
        mean = torch.stack(states[13:17]).mean(dim=0)[0, 3]
        expected = load_head(Path("deep/head.safetensors"))(mean).numpy()
    usage = pd.DataFrame({"lemma": ["bank"], "context": "the old bank", "start": 8, "end": 12})
    found = lscnb.embed(usage, "deep", precision="float32").of("bank")[0, 0]
    assert found == pytest.approx(expected, abs=1e-4)

    further = train("further", base="deep", data=[make_labelled(random.Random(1))], tokens=1000)
    assert further.layers == 16


def weight_changes(folder):
    """What each adapter adds to its layer's weights."""
    config = json.loads(Path(folder, "adapter_config.json").read_text())
    factors = {
        k: v.astype(float) for k, v in load_file(Path(folder, "adapter_model.safetensors")).items()
    }
    scale = config["lora_alpha"] / config["r"]
    return {k: scale * factors[k.replace("_A", "_B")] @ v for k, v in factors.items() if "_A" in k}


def test_an_average_has_the_mean_weights_and_the_strictest_licence(sense_encoder, make_labelled):
    table = make_labelled(random.Random(1))
    train("further", base=sense_encoder, data=[table], tokens=3000)
    card = Path("further/sense-encoder.json")
    card.write_text(json.dumps(json.loads(card.read_text()) | {"commercial_use": False}))

    joined = average("mean", [sense_encoder, "further"])
    assert joined.commercial_use is False and len(joined.data) == 2
    one, other, mean = map(weight_changes, (sense_encoder, "further", "mean"))
    for key in one:
        assert mean[key] == pytest.approx((one[key] + other[key]) / 2, abs=2e-3)
    usages = lscnb.read_usages(table)
    vectors = [lscnb.embed(usages, name).of("bank") for name in (sense_encoder, "mean")]
    assert 0 < np.abs(vectors[0] - vectors[1]).max() < 0.2


@pytest.mark.parametrize(
    ("encoders", "message"),
    [
        (["sense-small"], "at least two encoders"),
        (["sense-small", "sense-base"], "not trained from one encoder"),
        (["sense-small", "nowhere"], "does not describe a sense encoder"),
    ],
)
def test_only_related_encoders_are_averaged(encoders, message):
    with pytest.raises(lscnb.LscnbError, match=message):
        average("mean", encoders)
    assert not Path("mean").exists()


def test_encoders_of_one_shape_that_were_trained_apart_are_not_averaged(
    sense_encoder, model, make_labelled
):
    train("apart", base=model, data=[make_labelled(random.Random(5))], tokens=1000, seed=1)
    with pytest.raises(lscnb.LscnbError, match="not trained from one encoder"):
        average("mean", [sense_encoder, "apart"])


def test_swapped_words_take_the_places_of_the_true_ones():
    spans = [("The old bank fell.", 4, 7), ("The old bank fell.", 8, 12)]
    assert replace_words(spans, ["a", "bank"]) == [
        ("The a bank fell.", 4, 5),
        ("The a bank fell.", 6, 10),
    ]


def test_the_rate_rises_and_then_falls():
    factors = [rate_factor(step, 100) for step in (0, 7, 8, 54, 99)]
    assert factors == pytest.approx([1 / 8, 1, 1, 0.5, 1 / 92])

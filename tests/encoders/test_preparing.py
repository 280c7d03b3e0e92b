"""How models are built and read, shown with a tiny BERT of random weights."""

import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from citevault import encoders
from citevault.encoders import Encoders, cache
from citevault.settings import EncoderSettings

WORDS = ["[UNK]", "[CLS]", "[SEP]", "rain", "cat", "dog"]
WIDTH = 32
HEADS = 2


def tiny_bert(folder, *, positions=512, trained_on=None):
    """Write the model into the folder, and return its weights."""
    random = np.random.default_rng(0)
    tables = {"word": len(WORDS), "position": positions, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(rows, WIDTH))
        for name, rows in tables.items()
    }
    dense = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*dense, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights[f"encoder.layer.0.{name}.weight"] = random.normal(size=(WIDTH, WIDTH)) / 4
        weights[f"encoder.layer.0.{name}.bias"] = random.normal(size=WIDTH) / 4
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights[f"{name}.LayerNorm.weight"] = np.ones(WIDTH)
        weights[f"{name}.LayerNorm.bias"] = np.zeros(WIDTH)
    folder.mkdir()
    save_file(weights, folder / "model.safetensors")
    config = {
        "model_type": "bert",
        "num_attention_heads": HEADS,
        "num_hidden_layers": 1,
        "layer_norm_eps": 1e-12,
        "max_position_embeddings": positions,
    }
    (folder / "config.json").write_text(json.dumps(config))
    if trained_on:
        window = json.dumps({"max_seq_length": trained_on})
        (folder / "sentence_bert_config.json").write_text(window)
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    return weights


def by_the_book(weights, words):
    """The sum of the vectors that BERT gives these words, with nothing quantised or fused."""

    def norm(x):
        return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)

    def dense(x, name):
        name = f"encoder.layer.0.{name}"
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    ids = [WORDS.index(word) for word in ("[CLS]", *words, "[SEP]")]
    x = norm(
        weights["embeddings.word_embeddings.weight"][ids]
        + weights["embeddings.position_embeddings.weight"][: len(ids)]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    queries, keys, values = (
        dense(x, f"attention.self.{part}").reshape(len(ids), HEADS, -1).swapaxes(0, 1)
        for part in ("query", "key", "value")
    )
    shares = np.exp(queries @ keys.swapaxes(1, 2) / np.sqrt(WIDTH / HEADS))
    mixed = (shares / shares.sum(axis=2, keepdims=True) @ values).swapaxes(0, 1).reshape(x.shape)
    x = norm(x + dense(mixed, "attention.output.dense"))
    wide = dense(x, "intermediate.dense")
    gelu = wide / 2 * (1 + np.tanh(0.79788 * (wide + 0.044715 * wide**3)))
    return norm(x + dense(gelu, "output.dense")).sum(axis=0)


@pytest.fixture
def settings(tmp_path):
    return EncoderSettings(embed=str(tmp_path / "bert"), folder=tmp_path / "models")


@pytest.mark.parametrize(
    ("limit", "words_in_a_window"),
    [({"trained_on": 16}, 14), ({"positions": 16}, 12), ({}, 510)],
)
def test_a_long_text_is_embedded_whole_a_window_at_a_time(
    settings, tmp_path, limit, words_in_a_window
):
    weights = tiny_bert(tmp_path / "bert", **limit)
    windows = [[word] * words_in_a_window for word in ("rain", "cat", "dog")]
    expected = sum(by_the_book(weights, words) for words in windows)

    [vector] = Encoders(settings).embedder().embed([" ".join(map(" ".join, windows))])

    assert vector @ expected / np.linalg.norm(expected) > 0.999


@pytest.fixture
def prepared_earlier(settings, tmp_path, monkeypatch):
    tiny_bert(tmp_path / "bert")
    with monkeypatch.context() as earlier:
        earlier.setitem(encoders._LAYOUTS, "embed", cache.LAYOUTS[-1])
        Encoders(settings).embedder()
    return cache.find(settings.embed, settings)


def test_a_model_that_an_earlier_version_prepared_is_renewed_and_keeps_its_vectors(
    settings, prepared_earlier
):
    Encoders(settings).embedder()
    renewed = cache.find(settings.embed, settings)
    assert (renewed.layout, renewed.digest) == (cache.LAYOUTS[0], prepared_earlier.digest)


def test_it_still_serves_if_it_was_copied_without_its_source(prepared_earlier, tmp_path):
    settings = EncoderSettings(embed="example/bert", folder=tmp_path / "copied", download=False)
    copy = cache._folder(settings.embed, prepared_earlier.layout, settings)
    shutil.copytree(prepared_earlier.folder, copy)
    assert Encoders(settings).embedder().embed(["cat"])[0].shape == (WIDTH,)

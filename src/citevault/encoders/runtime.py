"""Run a prepared model: vectors, relevance or entailment."""

import hashlib
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from citevault.encoders.cache import WEIGHTS, Prepared

Floats = NDArray[np.float32]
Pair = tuple[str, str]
WINDOW_FILE = "sentence_bert_config.json"
# In tokens. Passages and premises are sized to fit; this only bounds odd text.
LONGEST = 512
_CORES = os.cpu_count() or 1


class Model:
    threads = 1
    """How many cores work on one text."""
    head_start_seconds = 0.005
    """Long enough for onnxruntime to read the graph, and to begin on the weights."""

    def __init__(self, prepared: Prepared, tokenizer: Tokenizer | None = None) -> None:
        """Load a model. `tokenizer` is another model's, if that one's is known to be the same."""
        self.digest = prepared.digest
        self._folder = prepared.folder
        self._config = json.loads((prepared.folder / "config.json").read_bytes())
        # Callers take turns, text by text, so that many of them do not starve all else of a core.
        self._shared_pool = ThreadPoolExecutor(_CORES)
        # The two halves take about as long to load, so they load side by side.
        session = self._shared_pool.submit(_session, prepared.folder, self.threads)
        # The tokenizer holds Python's lock while it loads, and only the weights load without it.
        wait([session], timeout=self.head_start_seconds)
        self.tokenizer = tokenizer or _tokenizer(prepared.folder, self._config)
        self._session = session.result()
        self._inputs = [node.name for node in self._session.get_inputs()]

    def knows(self, word: str) -> bool:
        """Whether the word is one token of the model's vocabulary, as common words are."""
        return len(self.tokenizer.encode(word, add_special_tokens=False).ids) == 1

    def _run_all(self, texts: Sequence[str] | Sequence[Pair]) -> list[Floats]:
        # One text per run and one run per core: that is fastest, and an 8-bit result
        # would otherwise depend on the rest of its batch.
        distinct: list[Any] = list(dict.fromkeys(texts))
        # The longest go first, so that no core is left to finish one of them alone.
        distinct.sort(key=_length, reverse=True)
        with ThreadPoolExecutor(_CORES) as own_pool:
            runs = own_pool.map(
                lambda text: self._shared_pool.submit(self._run, text).result(), distinct
            )
            outputs = dict(zip(distinct, runs, strict=True))
        return [outputs[text] for text in texts]

    def _run(self, text: Any) -> Floats:
        return self._read(self.tokenizer.encode_batch_fast([text])[0])

    def _read(self, tokens: Encoding) -> Floats:
        has_token_types = self._config.get("type_vocab_size", 0) > 1
        inputs = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids if has_token_types else [0] * len(tokens.ids),
        }
        feed = {name: np.array([inputs[name]], np.int64) for name in self._inputs}
        output: Floats = self._session.run(None, feed)[0][0]
        return output


def _length(text: str | Pair) -> int:
    return len(text) if isinstance(text, str) else sum(map(len, text))


def _tokenizer(folder: Path, config: dict[str, Any]) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_window(folder, config))
    return tokenizer


def _session(folder: Path, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.prepack.enable_parallel", "1")
    if (folder / WEIGHTS).exists():  # optimising our own graphs takes time, and gains none
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"]
    )


def _window(folder: Path, config: dict[str, Any]) -> int:
    """How many tokens the model can read at once, or was trained to."""
    window = LONGEST
    positions = config.get("max_position_embeddings", LONGEST)
    if positions < LONGEST:
        window = positions - 2  # RoBERTa's first token is at the third position
    if (folder / WINDOW_FILE).exists():
        trained = json.loads((folder / WINDOW_FILE).read_bytes()).get("max_seq_length")
        window = min(window, trained or window)
    return window


class Embedder(Model):
    def embed(self, texts: Sequence[str]) -> list[Floats]:
        """A unit vector for each text, the mean of its tokens."""
        return [total / np.linalg.norm(total) for total in self._run_all(texts)]

    def embed_examples(self, texts: Sequence[str]) -> Floats:
        """Embed a list that is part of citevault, once on each machine. Never give it users' text.

        The vectors are kept in a file beside the model's folder.
        """
        digest = hashlib.sha256(json.dumps(texts).encode()).hexdigest()
        file = self._folder.with_name(f"{self._folder.name}-{digest[:12]}.npy")
        vectors: Floats
        try:
            vectors = np.load(file)
        except (OSError, ValueError, EOFError):  # it is missing, or was cut short
            vectors = np.array(self.embed(texts))
            # The folder may be read-only, and another process may be reading the file.
            with suppress(OSError), TemporaryDirectory(dir=file.parent) as scratch:
                np.save(Path(scratch, file.name), vectors)
                Path(scratch, file.name).replace(file)
        return vectors

    def _run(self, text: Any) -> Floats:
        """Add up the vectors of a text's tokens. A long text is read a window at a time."""
        first = self.tokenizer.encode_batch_fast([text])[0]
        windows = [self._read(tokens) for tokens in (first, *first.overflowing)]
        total: Floats = np.concatenate(windows).sum(axis=0)
        return total


class Reranker(Model):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text: above zero it likely answers, under -8 it is unrelated."""
        return [float(out.flat[-1]) for out in self._run_all([(query, text) for text in texts])]


class Entailment(NamedTuple):
    """Log odds that the premise entails the claim, and that it contradicts it."""

    entails: float
    contradicts: float

    @property
    def lean(self) -> float:
        """How far it is from contradiction towards entailment, however likely neither is."""
        return self.entails - self.contradicts


class Entailer(Model):
    # Whether a pair is read depends on the verdict on the one before, so they come one by one.
    threads = min(_CORES, 4)
    head_start_seconds = 0.04

    def __init__(self, prepared: Prepared) -> None:
        super().__init__(prepared)
        labels = {name.lower(): int(i) for i, name in self._config["id2label"].items()}
        self._entails_column = labels["entailment"]
        self._contradicts_column = labels["contradiction"]

    def judge(self, pairs: Sequence[Pair]) -> list[Entailment]:
        """Score each pair of a premise and a claim."""
        return [
            Entailment(
                entails=_log_odds(logits.ravel(), self._entails_column),
                contradicts=_log_odds(logits.ravel(), self._contradicts_column),
            )
            for logits in self._run_all(pairs)
        ]


def _log_odds(logits: Floats, column: int) -> float:
    return float(logits[column] - np.logaddexp.reduce(np.delete(logits, column)))

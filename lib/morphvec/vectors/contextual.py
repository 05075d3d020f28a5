"""A pretrained encoder: a vector for each token, and how well other words would fit in its place."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from scipy.ndimage import correlate1d

from morphvec.cache import CHECKSUMS, cached, checksum, data_folder, progress
from morphvec.data.corpus import Corpus
from morphvec.errors import MorphvecError

ENGLISH = "FacebookAI/roberta-base"
MULTILINGUAL = "FacebookAI/xlm-roberta-base"
REVISIONS = {
    ENGLISH: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MULTILINGUAL: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}
_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]  # none of which can hold code
_DEPTH = 5 / 6  # of the layers: grammar is clearest there, and the rest need not be run
_NEIGHBOURS = 0.35, 1, 0.25  # a vector takes in the words on either side, which often agree with it
_PASSAGE = 60  # words that are read at once
_PIECES = 8  # that are kept of a word, so that a passage fits in 512
_BEFORE, _AFTER = 16, 8  # words around a masked slot
_BATCH = 1_000  # pieces
_CHUNK = 2_000  # tokens in one entry of the cache

type Passage = tuple[list[str], list[int]]  # some words, and the places that are asked about


def _locate(name: str) -> Path:
    """A named model's folder: in the data folder, in Hugging Face's cache, or else downloaded."""
    wanted: dict[str, Any] = {"revision": REVISIONS.get(name), "allow_patterns": _FILES}
    for copy in sorted((data_folder() / "encoders" / name).glob(wanted["revision"] or "*")):
        return copy
    with suppress(OSError, ValueError):
        folder = Path(snapshot_download(name, local_files_only=True, **wanted))
        if any(folder.glob("*.safetensors")):
            return folder
    try:
        return Path(snapshot_download(name, **wanted))
    except Exception as error:  # the hub's client passes on those of its HTTP library
        raise MorphvecError(
            f"The encoder {name!r} is no folder here, and could not be fetched from huggingface.co "
            f"({type(error).__name__}). Check the name and the network, or give encoder=None to "
            "do without one."
        ) from error


@lru_cache(maxsize=2)
def _load(folder: Path, whole: bool) -> Any:
    """The network with its head for masked words, or only its lower layers."""
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    gpu = (
        "cuda"
        if torch.cuda.is_available()
        else "mps"
        if torch.backends.mps.is_available()
        else None
    )
    # Half precision is slower than full on a processor that has to imitate it.
    halved = not gpu and torch.cpu._is_avx512_bf16_supported()
    config = transformers.AutoConfig.from_pretrained(folder)
    if not whole:
        config.num_hidden_layers = max(1, round(_DEPTH * config.num_hidden_layers))
    kind: Any = transformers.AutoModelForMaskedLM if whole else transformers.AutoModel
    precision = torch.bfloat16 if halved else torch.float32
    return kind.from_pretrained(folder, config=config, dtype=precision).to(gpu or "cpu").eval()


class Encoder:
    """A model like BERT, from its name on Hugging Face or from a folder."""

    def __init__(self, source: str | os.PathLike[str]) -> None:
        if not isinstance(source, str | os.PathLike) or source == "":
            raise MorphvecError(f"encoder must be True, None, a name or a folder, not {source!r}.")
        own = Path(source).expanduser().is_dir()
        self.folder = Path(source).expanduser().resolve() if own else _locate(str(source))
        self.name = self.folder.name if own else str(source)
        if not any(self.folder.glob("*.safetensors")):
            raise MorphvecError(
                f"{source} holds no encoder's weights (model.safetensors). Give a folder that "
                f"save_pretrained wrote, or a name such as {MULTILINGUAL!r}."
            )
        files = sorted(file for pattern in _FILES for file in self.folder.glob(pattern))
        self.cache_key = checksum(files, self.name) if own else self.folder.name
        CHECKSUMS[self.name] = self.cache_key

    def keep(self) -> None:
        """Copy a named model into the data folder, so that the folder serves without a network."""
        copy = data_folder() / "encoders" / self.name / self.cache_key
        if copy != self.folder:
            shutil.copytree(self.folder, copy, dirs_exist_ok=True)

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(self.folder)

    @property
    def fills_slots(self) -> bool:
        """Whether the model was saved with its head for guessing masked words."""
        config = (self.folder / "config.json").read_text("utf-8")
        return "ForMaskedLM" in config or "ForPreTraining" in config

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """The numbers of each word's pieces, as it is cut in the middle of a sentence."""
        spaced = [word if word == self.tokenizer.mask_token else f" {word}" for word in words]
        cut = self.tokenizer(spaced, add_special_tokens=False)["input_ids"] if words else []
        return [pieces[-_PIECES:] or [self.tokenizer.unk_token_id] for pieces in cut]

    def knows(self, words: Sequence[str]) -> list[bool]:
        """Whether each word is a piece of its own."""
        unknown = [self.tokenizer.unk_token_id]
        return [len(pieces) == 1 and pieces != unknown for pieces in self.pieces(words)]

    def vectors(self, corpus: Corpus, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each chunk of `rows`, which must ascend, with its tokens' vectors."""
        bounds = corpus.bounds()
        for chunk in _chunks(rows):
            sentence = np.searchsorted(bounds, chunk, "right")
            first, length = bounds[sentence - 1], bounds[sentence] - bounds[sentence - 1]
            size = np.ceil(length / np.ceil(length / _PASSAGE)).astype(int)  # equal parts
            starts = chunk - (chunk - first) % size
            ends = np.minimum(starts + size, first + length)
            passages = [
                (_words(corpus, start, end), (chunk[starts == start] - start).tolist())
                for start, end in sorted(set(zip(starts, ends, strict=True)))
            ]
            yield chunk, _token_vectors(self, passages)

    def slot_scores(self, corpus: Corpus, rows: np.ndarray, words: Sequence[str]) -> np.ndarray:
        """For each of `rows`, the log-probability of each one-piece word in place of its token."""
        bounds, scores = corpus.bounds(), [np.zeros((0, len(words)), np.float32)]
        for chunk in _chunks(rows):
            sentence = np.searchsorted(bounds, chunk, "right")
            starts = np.maximum(bounds[sentence - 1], chunk - _BEFORE)
            ends = np.minimum(bounds[sentence], chunk + _AFTER + 1)
            passages = [
                (_words(corpus, start, end), [int(row - start)])
                for start, row, end in zip(starts, chunk, ends, strict=True)
            ]
            scores.append(_slot_scores(self, passages, list(map(str, words))))
        return np.concatenate(scores)


def _chunks(rows: np.ndarray) -> Iterator[np.ndarray]:
    for start in progress(range(0, len(rows), _CHUNK), "Encoding"):
        yield rows[start : start + _CHUNK]


def _words(corpus: Corpus, start: int, end: int) -> list[str]:
    return corpus.tokens["form"].array[start:end].tolist()


def _batches(encoder: Encoder, texts: list[list[str]]) -> Iterator[tuple[np.ndarray, Any, list]]:
    """Texts of like length: their numbers, the network's input, and where each word starts."""
    tokenizer = encoder.tokenizer
    distinct = list({word for text in texts for word in text})
    pieces = dict(zip(distinct, encoder.pieces(distinct), strict=True))
    starts = [np.cumsum([1, *(len(pieces[word]) for word in text)]) for text in texts]
    lengths = np.array([each[-1] for each in starts])
    order = np.argsort(lengths, kind="stable")
    batch_of = np.cumsum(lengths[order]) // _BATCH
    opening, closing = [tokenizer.cls_token_id], [tokenizer.sep_token_id]
    for batch in np.split(order, np.flatnonzero(np.diff(batch_of)) + 1):
        numbers = [sum(map(pieces.__getitem__, texts[text]), opening) + closing for text in batch]
        inputs = tokenizer.pad({"input_ids": numbers}, return_tensors="pt")
        yield batch, inputs, [starts[text] for text in batch]


@cached(1, "torch", "transformers")
def _token_vectors(encoder: Encoder, passages: list[Passage]) -> np.ndarray:
    """For each place, the mean of its word's pieces, and a little of its neighbours'."""
    import torch

    network, vectors = _load(encoder.folder, False), {}
    for batch, inputs, starts in _batches(encoder, [words for words, _ in passages]):
        with torch.inference_mode():
            states = network(**inputs.to(network.device)).last_hidden_state.float().cpu().numpy()
        for number, state, start in zip(batch, states, starts, strict=True):
            words = np.add.reduceat(state[: start[-1]], start[:-1]) / np.diff(start)[:, None]
            blended = correlate1d(words, _NEIGHBOURS, axis=0, mode="nearest")
            vectors[number] = blended[passages[number][1]].astype(np.float16)
    return np.concatenate([vectors[number] for number in range(len(passages))])


@cached(1, "torch", "transformers")
def _slot_scores(encoder: Encoder, passages: list[Passage], words: list[str]) -> np.ndarray:
    import torch

    network, mask = _load(encoder.folder, True), encoder.tokenizer.mask_token
    texts = [[*text[:place], mask, *text[place + 1 :]] for text, (place,) in passages]
    columns = [pieces[0] for pieces in encoder.pieces(words)]
    scores = np.zeros((len(passages), len(words)), np.float32)

    def keep_slots(_: Any, __: Any, output: Any) -> None:
        """The head is costly, so it is shown the masked places alone."""
        output.last_hidden_state = output.last_hidden_state[range(len(slots)), slots, None]

    with network.base_model.register_forward_hook(keep_slots), torch.inference_mode():
        for batch, inputs, starts in _batches(encoder, texts):
            slots = [start[passages[text][1][0]] for text, start in zip(batch, starts, strict=True)]
            logits = network(**inputs.to(network.device)).logits[:, 0].float()
            scores[batch] = logits.log_softmax(dim=1)[:, columns].cpu().numpy()
    return scores

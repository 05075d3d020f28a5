"""A pretrained encoder: a vector for each token, and how well other words would fit in its place."""

import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched, chain, pairwise
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from morphvec.cache import CHECKSUMS, cached, checksum, data_folder, progress
from morphvec.data.corpus import Corpus, is_word
from morphvec.errors import MorphvecError
from morphvec.vectors import pretrained
from morphvec.vectors.pretrained import ENGLISH, MULTILINGUAL, REVISIONS

__all__ = ["ENGLISH", "MULTILINGUAL", "REVISIONS", "Encoder"]

_MIDDLE = 0.7  # of the layers that are run: there a word's pieces are averaged
_PASSAGE = 60  # words that are read at once
_PIECES = 8  # that are kept of a word, so that a passage fits in 512
_BEFORE = 16  # words before a masked slot
_AFTER = 8  # and after it
_BATCH = 500  # pieces
_CHUNK = 5_000  # tokens in one entry of the cache

type Words = list[str]


class Encoder:
    """A model like BERT, from its name on Hugging Face or from a folder.

    With `exact`, it computes in float32 where it would use 8 bits.
    """

    def __init__(self, source: str | os.PathLike[str], exact: bool = False) -> None:
        if not isinstance(source, str | os.PathLike) or source == "":
            raise MorphvecError(f"encoder must be True, None, a name or a folder, not {source!r}.")
        own = Path(source).expanduser().is_dir()
        self.folder = Path(source).expanduser().resolve() if own else pretrained.locate(str(source))
        self.name = self.folder.name if own else str(source)
        if missing := pretrained.missing_parts(self.folder):
            raise MorphvecError(
                f"{source} holds no encoder's {missing[0]}. Give a folder into which save_pretrained "
                f"wrote both the model and its tokeniser, or a name such as {MULTILINGUAL!r}."
            )
        files = sorted(file for pattern in pretrained.FILES for file in self.folder.glob(pattern))
        self.revision = checksum(files) if own else self.folder.name
        CHECKSUMS[self.name] = self.revision
        self.device = pretrained.chosen_device()
        self.exact = exact
        self.cache_key = f"{self.revision} {self.device} {exact}"

    def keep(self) -> None:
        """Copy a named model into the data folder, so that the folder serves without a network."""
        copy = data_folder() / "encoders" / self.name / self.revision
        if copy != self.folder:
            shutil.copytree(self.folder, copy, dirs_exist_ok=True)

    @property
    def tokenizer(self) -> Any:
        return pretrained.load_tokenizer(self.folder)

    @property
    def fills_slots(self) -> bool:
        """Whether the model was saved with a trained head for guessing masked words."""
        return pretrained.has_masked_head(self.folder)

    @property
    def fingerprint(self) -> str:
        """The same for any copy of the model's weights, however it was saved."""
        return pretrained.fingerprint(self.folder)

    def network(self, with_head: bool) -> Any:
        return pretrained.load_network(self.folder, with_head, self.device, self.exact)

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """The numbers of each word's pieces, as it is cut in the middle of a sentence."""
        tokenizer = self.tokenizer
        spaced = [word if word == tokenizer.mask_token else f" {word}" for word in words]
        cut = tokenizer(spaced, add_special_tokens=False)["input_ids"] if words else []
        # In running text, no space of its own comes before a comma.
        kept = [
            pieces if is_word(word) else pieces[-1:]
            for word, pieces in zip(words, cut, strict=True)
        ]
        return [pieces[-_PIECES:] or [tokenizer.unk_token_id] for pieces in kept]

    def knows(self, words: Sequence[str]) -> list[bool]:
        """Whether each word is a piece of its own."""
        unknown = [self.tokenizer.unk_token_id]
        return [len(pieces) == 1 and pieces != unknown for pieces in self.pieces(words)]

    def vectors(self, corpus: Corpus) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The corpus in chunks, each as its rows and their vectors.

        A vector's first half is the mean of the word's pieces in a middle layer. Its second half
        is the last piece, which holds the ending, in a later one.
        """
        forms = corpus.tokens["form"].array
        edges = _passage_edges(corpus)
        firsts = np.unique(edges.searchsorted([*range(0, len(forms), _CHUNK), len(forms)]))
        for first, last in progress(list(pairwise(firsts)), "Encoding"):
            passages = [
                forms[start:end].tolist() for start, end in pairwise(edges[first : last + 1])
            ]
            yield np.arange(edges[first], edges[last]), _token_vectors(self, passages)

    def slot_scores(self, corpus: Corpus, rows: np.ndarray, words: Sequence[str]) -> np.ndarray:
        """For each of `rows`, the log-probability of each one-piece word in place of its token."""
        forms = corpus.tokens["form"].array
        bounds = corpus.bounds()
        sentence = np.searchsorted(bounds, rows, "right")
        starts = np.maximum(bounds[sentence - 1], rows - _BEFORE)
        ends = np.minimum(bounds[sentence], rows + _AFTER + 1)
        slots = list(zip(starts, rows, ends, strict=True))
        scores = [np.zeros((0, len(words)), np.float32)]
        for chunk in progress(list(batched(slots, _CHUNK // 5)), "Encoding"):
            frames = [
                (forms[start:row].tolist(), forms[row + 1 : end].tolist())
                for start, row, end in chunk
            ]
            scores.append(_slot_scores(self, frames, list(map(str, words))))
        return np.concatenate(scores)


def _passage_edges(corpus: Corpus) -> np.ndarray:
    """The row where each passage starts, and the last row's end. A long sentence is cut evenly."""
    edges = [0]
    for start, end in pairwise(corpus.bounds().tolist()):
        parts = -(-(end - start) // _PASSAGE)
        edges += [start + (end - start) * part // parts for part in range(1, parts + 1)]
    return np.array(edges)


def _read(
    encoder: Encoder, passages: list[Words], run: Callable[[Any, list[np.ndarray]], Any]
) -> list[np.ndarray]:
    """For each passage, what `run` makes of a batch of pieces and of where their words start.

    A batch holds passages of one length, so nothing is padded. Each batch has one core, so the
    results are the same on any number of them.
    """
    import torch

    from morphvec.vectors.repeatable import repeatable

    distinct = list({word for passage in passages for word in passage})
    pieces = dict(zip(distinct, encoder.pieces(distinct), strict=True))
    starts = [np.cumsum([1, *(len(pieces[word]) for word in words)]) for words in passages]
    by_length = defaultdict(list)
    for number, places in enumerate(starts):
        by_length[places[-1]].append(number)
    batches = [
        batch
        for length, numbers in by_length.items()
        for batch in batched(numbers, max(1, _BATCH // length))
    ]
    opening = encoder.tokenizer.cls_token_id
    closing = encoder.tokenizer.sep_token_id

    def read_batch(batch: tuple[int, ...]) -> Any:
        torch.set_num_threads(1)
        numbers = [
            [opening, *chain.from_iterable(pieces[word] for word in passages[number]), closing]
            for number in batch
        ]
        with torch.inference_mode():
            inputs = torch.tensor(numbers, device=encoder.device)
            return run(inputs, [starts[number] for number in batch])

    with repeatable(), ThreadPoolExecutor(joblib.cpu_count()) as pool:
        results = chain.from_iterable(pool.map(read_batch, batches))
        by_number = dict(zip(chain.from_iterable(batches), results, strict=True))
    return [by_number[number] for number in range(len(passages))]


@cached(2, "torch", "transformers")
def _token_vectors(encoder: Encoder, passages: list[Words]) -> np.ndarray:
    network = encoder.network(with_head=False)

    def run(inputs: Any, starts: list[np.ndarray]) -> list[np.ndarray]:
        states = network(inputs, output_hidden_states=True).hidden_states
        middles = states[round(_MIDDLE * (len(states) - 1))].cpu().numpy()
        vectors = []
        for middle, top, places in zip(middles, states[-1].cpu().numpy(), starts, strict=True):
            means = np.add.reduceat(middle[: places[-1]], places[:-1]) / np.diff(places)[:, None]
            vectors.append(np.hstack([means, top[places[1:] - 1]]).astype(np.float16))
        return vectors

    return np.concatenate(_read(encoder, passages, run))


@cached(2, "torch", "transformers")
def _slot_scores(encoder: Encoder, frames: list[tuple[Words, Words]], words: Words) -> np.ndarray:
    network = encoder.network(with_head=True)
    mask = encoder.tokenizer.mask_token
    columns = [pieces[0] for pieces in encoder.pieces(words)]
    batch = threading.local()

    def keep_slots(_: Any, __: Any, output: Any) -> None:
        """The head is costly, so it is shown the masked places alone."""
        output.last_hidden_state = output.last_hidden_state[batch.slots][:, None]

    def run(inputs: Any, _: list[np.ndarray]) -> np.ndarray:
        batch.slots = inputs == encoder.tokenizer.mask_token_id
        return network(inputs).logits[:, 0].log_softmax(dim=1)[:, columns].cpu().numpy()

    def unmasked(words: Words) -> Words:
        return [word.replace(mask, "") for word in words]

    passages = [[*unmasked(before), mask, *unmasked(after)] for before, after in frames]
    with network.base_model.register_forward_hook(keep_slots):
        return np.array(_read(encoder, passages, run))

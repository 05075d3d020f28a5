"""The encoder, against the loop that one would write with `transformers`."""

import tracemalloc

import numpy as np

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.recovery.substitution import references
from morphvec.vectors.contextual import ENGLISH, MULTILINGUAL, Encoder
from timing import compare, seconds


def _plain_loop(encoder: Encoder, kind: str, sentences: list[str]) -> float:
    """One sentence at a time, in float32."""
    import torch
    import transformers

    network = getattr(transformers, kind).from_pretrained(encoder.folder)

    def loop() -> None:
        with torch.no_grad():
            for sentence in sentences:
                network(**encoder.tokenizer(sentence, return_tensors="pt"))

    return seconds(loop)


def voting_on_tokens() -> None:
    encoder, text, past = Encoder(ENGLISH), mv.read_corpus("brown[2000]"), [PRETERIT, PARTICIPLE]
    words = references(mv.read_paradigms("en"), past, encoder).to_numpy().ravel()
    rows, forms = np.flatnonzero(text.tokens["cell"].isin(past)), text.tokens["form"].astype("str")
    sides = mv.concordance(text, rows, 1_000)
    masked = sides["before"] + f" {encoder.tokenizer.mask_token} " + sides["after"]
    seconds(lambda: encoder.slot_scores(text, rows[:1], words))  # loads the network
    ours = seconds(lambda: encoder.slot_scores(text, rows, words))
    theirs = _plain_loop(encoder, "AutoModelForMaskedLM", masked.tolist())
    compare(f"votes on {len(rows)} of {len(forms):,} tokens", ours, "transformers loop", theirs)


def token_vectors() -> None:
    encoder, text = Encoder(MULTILINGUAL), mv.read_corpus("de-test[1500]")
    rows, forms = np.arange(len(text.tokens)), text.tokens["form"].astype("str")
    seconds(lambda: list(encoder.vectors(text, rows[:1])))
    ours = seconds(lambda: list(encoder.vectors(text, rows)))
    sentences = forms.groupby(text.tokens["sentence"]).agg(" ".join).tolist()
    theirs = _plain_loop(encoder, "AutoModel", sentences)
    compare(f"vectors of {len(rows):,} tokens", ours, "transformers loop", theirs)


def encoder_memory() -> None:
    """What NumPy and Python hold at most. PyTorch holds the network and one batch besides."""
    encoder, text = Encoder(MULTILINGUAL), mv.read_corpus("de-test")
    seconds(lambda: list(encoder.vectors(text, np.arange(1))))
    for size in (4_000, 12_000):
        tracemalloc.start()
        seconds(lambda size=size: sum(1 for _ in encoder.vectors(text, np.arange(size))))
        print(f"vectors of {size:,} tokens: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


PARTS = [voting_on_tokens, token_vectors, encoder_memory]

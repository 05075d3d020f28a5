"""The encoder, against the loop that one would write with `transformers`."""

from itertools import batched

import numpy as np

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRETERIT
from morphvec.recovery import evaluation
from morphvec.recovery.defaults import choose_table
from morphvec.recovery.model import with_method
from morphvec.recovery.references import references
from morphvec.recovery.tagger import Tagger
from morphvec.recovery.tagging import Tagging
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


def _batched_loop(encoder: Encoder, sentences: list[list[str]]) -> float:
    """32 sentences at a time, in float32, through the same ten layers."""
    import torch
    import transformers

    network = transformers.AutoModel.from_pretrained(encoder.folder, num_hidden_layers=10)
    options = {"is_split_into_words": True, "padding": True, "return_tensors": "pt"}

    def loop() -> None:
        with torch.inference_mode():
            for batch in batched(sentences, 32):
                network(**encoder.tokenizer(list(batch), **options))

    return seconds(loop)


def annotating() -> None:
    encoder = Encoder(MULTILINGUAL)
    text = mv.read_corpus("hr-test[3000]")
    seconds(lambda: mv.annotate(text.sample(10)))  # loads the network
    ours = seconds(lambda: mv.annotate(text))
    forms = text.tokens["form"].astype("str")
    sentences = forms.groupby(text.tokens["sentence"]).agg(list).tolist()
    task = f"annotating {len(forms):,} tokens"
    compare(task, ours, "batches in text order", _batched_loop(encoder, sentences))
    compare(task, ours, "batches by length", _batched_loop(encoder, sorted(sentences, key=len)))


def eight_bits() -> None:
    """What the tagger's accuracy owes to the encoder's precision."""
    for name in ("de-test", "fi-test", "is-test", "sl-test"):
        text = mv.read_corpus(f"{name}[2500]")
        table = choose_table(None, text, None)
        accuracies = []
        for exact in (False, True):
            method = Tagging.prepare(Tagger.load(), Encoder(MULTILINGUAL, exact), table, text)
            labels = with_method(method, table, text).label_all(text)
            accuracies.append(evaluation.score_all(text, labels)["correct"].mean())
        print(f"{text.name}: {accuracies[0]:.1%} in 8 bits, {accuracies[1]:.1%} in float32")


PARTS = [voting_on_tokens, annotating, eight_bits]

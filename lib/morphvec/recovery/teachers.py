"""Teaching the tagger from treebanks. `python -m morphvec.recovery.teachers` writes the packaged one."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from morphvec.cache import cached, progress
from morphvec.data.cells import features, named_values, part_of_speech
from morphvec.data.corpora import read_corpus
from morphvec.data.corpus import Corpus, map_types
from morphvec.recovery import settings
from morphvec.recovery.tagger import PACKAGED, PART_OF_SPEECH, UNMARKED, Tagger, values_of
from morphvec.vectors.contextual import MULTILINGUAL, Encoder

# Each is under CC BY-SA. No test part is here, but of the treebanks that have no other part.
TEACHERS = """
    ar-test[10000] circse-train cs-test de-dev el-train es-dev[10000] ewt-dev[10000] fi-dev ga-dev
    gsd-dev[15000] he-dev hi-test[10000] hr-dev hy-dev is-dev ka-dev lv-dev[15000] nl-dev ro-dev
    ru-dev sl-dev sv-dev tr-dev
""".split()
LICENCE = "CC BY-SA 4.0. Taught by Universal Dependencies treebanks, credited in data/README.md."
DIMENSIONS = [PART_OF_SPEECH, "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Polarity"]
DIMENSIONS += ["Definite", "Case", "Person", "Number", "Gender", "Degree"]
DIMENSIONS += ["PSS:Person", "PSS:Number"]
_FEWEST = 20  # tokens that teach a value
_SENTENCES = 24  # in a batch
_BARE = {"NOUN": "N", "PROPN": "N", "ADJ": "ADJ"}


def _labels(corpus: Corpus) -> pd.Series:
    """Each token's cell. A noun or adjective with no features has its part of speech alone."""
    bare = map_types(corpus.tags, lambda tag: _BARE.get(named_values(tag).get(PART_OF_SPEECH, "")))
    return corpus.tokens["cell"].astype("str").fillna(bare.astype("str")).fillna("")


def _taught_values(labels: pd.Series) -> dict[str, list[str]]:
    counts: dict[str, Counter[str]] = {name: Counter() for name in DIMENSIONS}
    for cell, tokens in labels.value_counts().items():
        for name, values in values_of(cell).items():
            counts.get(name, Counter()).update(dict.fromkeys(values, tokens))
    frequent = {
        name: sorted(value for value in own if own[value] >= _FEWEST and "=" not in value)
        for name, own in counts.items()
    }
    return {name: [UNMARKED, *values] for name, values in frequent.items() if values}


def _inventory(labels: pd.Series, values: dict[str, list[str]]) -> list[str]:
    """A language's cells for nouns, adjectives and verbs, less the features that are not taught."""
    taught = {value for own in values.values() for value in own}
    cells = set()
    for label in labels.unique():
        if part_of_speech(label) in ("N", "ADJ", "V"):
            parts = label.replace("PROPN", "N").split(";")
            cells.add(";".join(part for part in parts if features(part) <= taught))
    return sorted(cells)


def _targets(
    labels: pd.Series, languages: np.ndarray, outputs: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each token's kind, and for each kind: its values, their rivals at home, and those abroad.

    At home a value need only beat those that its language uses for that part of speech. So German
    does not teach that a dative is no locative, nor Swedish that an object is a nominative. Abroad
    it must beat them all, which a language with no table needs, but only a rich case system counts.
    """
    kind, kinds = pd.factorize(pd.MultiIndex.from_arrays([languages, labels]))
    true = pd.DataFrame(
        [
            value in values_of(label).get(name, [UNMARKED])
            for name, value in outputs.itertuples(index=False)
        ]
        for _, label in kinds
    )
    groups = [kinds.get_level_values(0), kinds.get_level_values(1).map(part_of_speech)]
    home = (
        true.groupby(groups).transform("any").to_numpy()
        | (outputs["name"] == PART_OF_SPEECH).to_numpy()
    )
    case = ((outputs["name"] == "Case") & (outputs["value"] != UNMARKED)).to_numpy()
    rich = home[:, case].sum(axis=1, keepdims=True) >= 4
    return kind, true.to_numpy(), home, home | rich | ~case


def _loss(scores: Any, true: Any, rivals: Any, dimensions: Any, unmarked: Any) -> Any:
    """For each dimension: whether it is marked, and if it is, which value it has."""
    from torch.nn.functional import binary_cross_entropy_with_logits

    weights = scores.clamp(-30, 30).exp() * ~unmarked
    of_true = (weights * true) @ dimensions + 1e-20
    of_rivals = (weights * rivals) @ dimensions + 1e-20
    marked = (true * ~unmarked) @ dimensions > 0
    value_loss = (of_rivals.log() - of_true.log()) * marked
    mark_loss = binary_cross_entropy_with_logits(
        scores[:, unmarked], true[:, unmarked], reduction="none"
    )
    # A word with no part of speech says nothing of the other dimensions.
    return (value_loss.sum() + mark_loss[:, 0].sum() + mark_loss[marked[:, 0], 1:].sum() / 3) / len(
        true
    )


@cached("torch")
def _train(corpora: Sequence[Corpus], encoder: Encoder, seed: int, epochs: int) -> Tagger:
    import torch

    from morphvec.recovery.network import Network
    from morphvec.vectors.repeatable import repeatable

    chunks = [chunk for corpus in corpora for _, chunk in encoder.vectors(corpus)]
    vectors = torch.from_numpy(np.concatenate(chunks))
    labels = pd.concat(map(_labels, corpora), ignore_index=True)
    languages = np.repeat([c.language for c in corpora], [len(c.tokens) for c in corpora])
    lengths = np.concatenate([np.diff(corpus.bounds()) for corpus in corpora])
    sentence_of = torch.from_numpy(np.repeat(np.arange(len(lengths)), lengths))
    sentences = np.split(np.arange(len(labels)), lengths.cumsum()[:-1])

    values = _taught_values(labels)
    pairs = [(name, value) for name in values for value in values[name]]
    outputs = pd.DataFrame(pairs, columns=["name", "value"])
    kind, *tables = _targets(labels, languages, outputs)
    true, home, abroad = (torch.tensor(table).float() for table in tables)
    dimensions = torch.tensor(pd.get_dummies(outputs["name"])[list(values)].to_numpy()).float()
    unmarked = torch.tensor((outputs["value"] == UNMARKED).to_numpy())

    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(sentences)) for _ in range(epochs)])
    batches = np.array_split(order, max(1, len(order) // _SENTENCES))
    with repeatable(seed):
        network = Network(vectors.shape[1], settings.WIDTH, len(outputs))
        network.mean = vectors[::10].float().mean(dim=0)
        network.deviation = vectors[::10].float().std(dim=0) + 1e-3
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser,
            0.002,
            len(batches),
            pct_start=0.1,
            anneal_strategy="linear",
            cycle_momentum=False,
        )
        for number, batch in enumerate(progress(batches, "Teaching the tagger")):
            rows = np.concatenate([sentences[each] for each in batch])
            rivals = home if number % 5 else abroad
            scores = network(vectors[rows], sentence_of[rows])
            optimiser.zero_grad()
            _loss(scores, true[kind[rows]], rivals[kind[rows]], dimensions, unmarked).backward()
            optimiser.step()
            schedule.step()

    weights = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    cells = {str(code): _inventory(own, values) for code, own in labels.groupby(languages)}
    return Tagger(weights, values, cells, encoder.fingerprint)


def teach(
    left_out: Collection[str] = (),
    treebanks: Sequence[Corpus] | None = None,
    encoder: Encoder | None = None,
    seed: int = 0,
    epochs: int = settings.EPOCHS,
) -> Tagger:
    """A tagger that `treebanks` have taught, by default `TEACHERS`, but for the languages `left_out`."""
    corpora = treebanks or [read_corpus(name) for name in TEACHERS]
    kept = [corpus for corpus in corpora if corpus.language not in left_out]
    return _train(kept, encoder or Encoder(MULTILINGUAL), seed, epochs)


if __name__ == "__main__":
    teach().save(PACKAGED, licence=LICENCE, teachers=" ".join(TEACHERS))

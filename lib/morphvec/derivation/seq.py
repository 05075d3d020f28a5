"""SEQ: a network that reads a base and its transformation, and writes a word letter by letter."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from morphvec.cache import cached, progress
from morphvec.derivation.search import Model
from morphvec.vectors.repeatable import repeatable

_EMBEDDING = 20
_STATE = 40
_BATCH = 32
_MOST_EXAMPLES = 200_000  # in all epochs together
_UNKNOWN = 1  # 0 pads, and in the output also starts and ends a word


class Seq(nn.Module):
    """A bidirectional LSTM encoder, and an LSTM decoder with additive attention."""

    def __init__(self, pairs: pd.DataFrame) -> None:
        super().__init__()
        self.alphabet = ["", *sorted(set("".join(pairs["derived"])))]
        self.letters = {letter: number for number, letter in enumerate(self.alphabet)}
        read = sorted(set("".join(pairs["base"])) | {f"<{tag}>" for tag in pairs["transformation"]})
        self.symbols = {symbol: number for number, symbol in enumerate(read, _UNKNOWN + 1)}
        self.read = nn.Embedding(len(read) + 2, _EMBEDDING)
        self.forwards = nn.LSTM(_EMBEDDING, _STATE)
        self.backwards = nn.LSTM(_EMBEDDING, _STATE)
        self.written = nn.Embedding(len(self.alphabet), _EMBEDDING)
        self.decoder = nn.LSTM(_EMBEDDING, _STATE)
        self.key = nn.Linear(2 * _STATE, _STATE)
        self.query = nn.Linear(_STATE, _STATE)
        self.attend = nn.Linear(_STATE, 1, bias=False)
        self.output = nn.Sequential(
            nn.Linear(3 * _STATE, 2 * _STATE),
            nn.Tanh(),
            nn.Dropout(0.2),
            nn.Linear(2 * _STATE, len(self.alphabet)),
        )

    def number(self, questions: pd.DataFrame) -> list[Tensor]:
        return [
            torch.tensor([self.symbols.get(symbol, _UNKNOWN) for symbol in (*base, f"<{tag}>")])
            for base, tag in questions[["base", "transformation"]].to_numpy()
        ]

    def encode(self, inputs: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """The states, their keys for attention, and the padding: all by position and then item."""
        padded = pad_sequence(inputs)
        places = torch.arange(len(padded))[:, None]
        lengths = (padded > 0).sum(0)
        # An index that turns each word round, and leaves its padding at the end.
        mirror = ((lengths - 1 - places).clamp(0), torch.arange(len(inputs)))
        ahead, _ = self.forwards(self.read(padded))
        back, _ = self.backwards(self.read(padded[mirror]))
        states = torch.cat([ahead, back[mirror]], 2)
        return states, self.key(states), padded == 0

    def decode(
        self, memory: tuple[Tensor, ...], previous: Tensor, state: tuple[Tensor, ...] | None = None
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Scores for the letter after each of `previous`, and the decoder's new state."""
        states, keys, padding = memory
        hidden, after = self.decoder(self.written(previous), state or self.start(memory))
        energy = self.attend(torch.tanh(keys + self.query(hidden)[:, None]))[..., 0]
        weights = energy.masked_fill(padding, -torch.inf).softmax(1)
        attended = torch.einsum("tsb,sbd->tbd", weights, states)
        return self.output(torch.cat([hidden, attended], 2)), after

    def start(self, memory: tuple[Tensor, ...]) -> tuple[Tensor, Tensor]:
        """The decoder starts from the backward encoder's state at the first letter."""
        state = memory[0][:1, :, _STATE:].contiguous()
        return state, state

    @torch.no_grad()
    def model(self, questions: pd.DataFrame) -> Model:
        """The network as a search needs it. It remembers the state after each prefix."""
        memory = self.encode(self.number(questions))
        first = torch.cat(self.start(memory), 2)[0].numpy()
        states: dict[tuple[int, str], np.ndarray] = {}

        @torch.no_grad()
        def chances(asked: list[tuple[int, str]]) -> np.ndarray:
            before = [states[row, prefix[:-1]] if prefix else first[row] for row, prefix in asked]
            state = tuple(
                half.contiguous() for half in torch.from_numpy(np.array([before])).chunk(2, 2)
            )
            rows = torch.tensor([row for row, _ in asked])
            last = torch.tensor([[self.letters[prefix[-1:]] for _, prefix in asked]])
            scores, after = self.decode(tuple(part[:, rows] for part in memory), last, state)
            states.update(zip(asked, torch.cat(after, 2)[0].numpy(), strict=True))
            return scores[0].softmax(1).numpy()

        return chances


@cached("torch")
def seq_weights(pairs: pd.DataFrame, seed: int, epochs: int) -> dict[str, np.ndarray]:
    """Adam, on batches of words of about one length."""
    with repeatable(seed):
        network = Seq(pairs)
        inputs = network.number(pairs)
        targets = [
            torch.tensor([0, *map(network.letters.get, word), 0]) for word in pairs["derived"]
        ]
        lengths = torch.tensor([len(word) for word in targets])
        optimizer = torch.optim.Adam(network.parameters(), fused=True)
        steps = epochs * -(-len(pairs) // _BATCH)
        rate = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, steps, pct_start=0.1)
        for _ in progress(range(epochs), "Training SEQ"):
            batches = (lengths + 4 * torch.rand(len(pairs))).argsort().split(_BATCH)
            for turn in torch.randperm(len(batches)):
                batch = batches[turn].tolist()
                wanted = pad_sequence([targets[row] for row in batch], padding_value=-100)
                memory = network.encode([inputs[row] for row in batch])
                scores, _ = network.decode(memory, wanted[:-1].clamp(0))
                optimizer.zero_grad()
                nn.functional.cross_entropy(scores.flatten(0, 1), wanted[1:].flatten()).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1, foreach=True)
                optimizer.step()
                rate.step()
    return {name: weights.numpy() for name, weights in network.state_dict().items()}


def train(pairs: pd.DataFrame, seed: int = 0, epochs: int = 30) -> Seq:
    """A trained network. A large table gets fewer epochs."""
    weights = seq_weights(pairs, seed, min(epochs, -(-_MOST_EXAMPLES // len(pairs))))
    with repeatable():
        network = Seq(pairs)
    network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()})
    return network.eval()

"""From the evidence for a question's candidates to a score for each."""

import numpy as np
import pandas as pd
import torch
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from morphvec.vectors.repeatable import repeatable

# The score before any learning: a likely rule, and a word that exists. It carries a few dozen pairs.
_PRIOR = {"ending 3": 0.6, "shape": 0.2, "last vowel": 0.2, "derived ending 3": 0.3, "attested": 3}
_NETWORKS = 4
_HIDDEN = 32  # units in each
_BATCH = 64
_EPOCHS = 15
_FEWEST_STEPS = 150
_DECAY = 5.0  # of the weights, shared among the questions
_RATE = 0.01
_FOR_TREES = 200  # the fewest questions from which trees learn


class Judge:
    """Small networks that learn to correct a prior score, and boosted trees. Each half has a vote."""

    def __init__(self, evidence: pd.DataFrame, candidates: pd.DataFrame, seed: int) -> None:
        """Raise the share of the `taught` candidates among those of their `question`."""
        self._scaler = StandardScaler().fit(evidence.to_numpy())
        inputs, prior = self._inputs(evidence)
        right = torch.tensor(candidates["taught"].to_numpy())
        groups = map(torch.tensor, candidates.groupby("question").indices.values())
        questions = [rows for rows in groups if right[rows].any()]
        with repeatable(seed):
            self._hidden = nn.Linear(inputs.shape[1], _NETWORKS * _HIDDEN)
            self._output = nn.Parameter(torch.zeros(_NETWORKS, _HIDDEN))
            if questions:
                self._train(inputs, prior, right, pad_sequence(questions, True, -1))
        self._trees = None
        if len(questions) >= _FOR_TREES and not right.all():
            self._trees = HistGradientBoostingClassifier(
                max_leaf_nodes=16,
                min_samples_leaf=50,
                max_features=0.3,
                l2_regularization=5,
                early_stopping=False,
                random_state=seed,
            ).fit(evidence.to_numpy(), candidates["taught"])

    def _inputs(self, evidence: pd.DataFrame) -> tuple[Tensor, Tensor]:
        scaled = self._scaler.transform(evidence.to_numpy()).clip(-6, 6)
        prior = evidence.reindex(columns=list(_PRIOR), fill_value=0) @ pd.Series(_PRIOR)
        return torch.tensor(scaled), torch.tensor(prior.to_numpy(np.float32))

    def _scores(self, inputs: Tensor, prior: Tensor) -> Tensor:
        """A row for each candidate, and a column for each network."""
        hidden = self._hidden(inputs).relu().unflatten(1, (_NETWORKS, _HIDDEN))
        return prior[:, None] + (hidden * self._output).sum(2)

    def _train(self, inputs: Tensor, prior: Tensor, right: Tensor, questions: Tensor) -> None:
        """`questions` has the rows of each one's candidates, padded with -1."""
        steps = max(_FEWEST_STEPS, _EPOCHS * len(questions) // _BATCH)
        weights = [self._hidden.weight, self._output]
        decay = _DECAY / len(questions)
        optimizer = torch.optim.Adam(weights, _RATE, weight_decay=decay)
        optimizer.add_param_group({"params": [self._hidden.bias], "weight_decay": 0})
        rate = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
        for _ in range(steps):
            rows = questions[torch.randperm(len(questions))[:_BATCH]]
            real = rows >= 0
            scores = torch.full((*rows.shape, _NETWORKS), -torch.inf)
            scores[real] = self._scores(inputs[rows[real]], prior[rows[real]])
            of_right = scores.masked_fill(~right[rows, None], -torch.inf)
            loss = scores.logsumexp(1) - of_right.logsumexp(1)
            optimizer.zero_grad()
            loss.mean(0).sum().backward()
            optimizer.step()
            rate.step()

    @torch.no_grad()
    def scores(self, evidence: pd.DataFrame) -> np.ndarray:
        """Each candidate's log-probability, but for a constant of its question."""
        with repeatable():
            votes = [self._scores(*self._inputs(evidence)).mean(1).double().numpy()]
        if self._trees is not None:
            votes.append(self._trees.decision_function(evidence.to_numpy()))
        return np.mean(votes, axis=0)

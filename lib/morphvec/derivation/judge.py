"""From a candidate's evidence to the chance that it is right."""

import numpy as np
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

_ROWS = 75_000  # the candidates of some 4,000 pairs, for which the settings were chosen


class Judge:
    """Three small networks and a set of boosted trees, whose log-odds are averaged."""

    @threadpool_limits.wrap(limits=1)  # the same sums on any number of cores
    def __init__(self, features: np.ndarray, right: np.ndarray, seed: int) -> None:
        self._scaler = StandardScaler().fit(features)
        scaled, scarcity = self._scale(features), max(1, _ROWS / len(features))
        self._networks = [
            MLPClassifier(
                (64,),
                alpha=0.01 * scarcity,
                batch_size=min(256, len(features)),
                learning_rate_init=0.003,
                random_state=np.random.RandomState([seed, number]),
            )
            for number in range(3)
        ]
        for network in self._networks:
            for _ in range(round(12 * scarcity**0.4)):
                network.partial_fit(scaled, right, classes=[False, True])
        self._trees = HistGradientBoostingClassifier(
            max_leaf_nodes=16,
            min_samples_leaf=50,
            max_features=0.3,
            l2_regularization=5,
            early_stopping=False,
            random_state=seed,
        ).fit(features, right)

    def _scale(self, features: np.ndarray) -> np.ndarray:
        return self._scaler.transform(features).clip(-8, 8)

    @threadpool_limits.wrap(limits=1)
    def chances(self, features: np.ndarray) -> np.ndarray:
        scaled = self._scale(features).astype(float)
        odds = [
            logit(net.predict_proba(scaled)[:, 1].clip(1e-15, 1 - 1e-15)) for net in self._networks
        ]
        return expit(0.7 * np.mean(odds, axis=0) + 0.3 * self._trees.decision_function(features))

"""The tagger's network: from the encoder's vectors to a score for each value of each dimension."""

import torch
from torch import nn

from morphvec.recovery import settings


def neighbours(sentences: torch.Tensor) -> torch.Tensor:
    """For each token, the places of the two on either side. Outside its sentence, that is -1."""
    places = torch.arange(len(sentences))[:, None] + torch.tensor([-2, -1, 1, 2])
    inside = places.clamp(0, len(sentences) - 1)
    return torch.where((places == inside) & (sentences[inside] == sentences[:, None]), places, -1)


class Network(nn.Module):
    """It sees a token's vector and its neighbours', since an article often shows a noun's case."""

    mean: torch.Tensor
    deviation: torch.Tensor

    def __init__(self, inputs: int, width: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("deviation", torch.ones(inputs))
        self.own = nn.Linear(inputs, width)
        self.as_neighbour = nn.Linear(width, width // 4)
        self.together = nn.Linear(2 * width, width)
        self.output = nn.Linear(width, outputs)

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        """Dropout. PyTorch's own takes several times as long on a processor."""
        if not self.training:
            return values
        return values * (torch.rand_like(values) > settings.DROPOUT) / (1 - settings.DROPOUT)

    def hidden(self, vectors: torch.Tensor, sentences: torch.Tensor) -> torch.Tensor:
        standard = (vectors.float() - self.mean) / self.deviation
        own = self._drop(self.own(self._drop(standard)).relu())
        lent = nn.functional.pad(self.as_neighbour(own), (0, 0, 0, 1))  # a last row for no word
        around = lent[neighbours(sentences)].flatten(1)
        return own + self._drop(self.together(torch.cat([own, around], dim=1)).relu())

    def forward(self, vectors: torch.Tensor, sentences: torch.Tensor) -> torch.Tensor:
        return self.output(self.hidden(vectors, sentences))

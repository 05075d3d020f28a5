"""A toy encoder, trained in seconds so that tests and `smoke` need no download."""

from pathlib import Path
from typing import Any

import numpy as np

from morphvec.cache import data_folder, digest_of
from morphvec.data.corpus import Corpus, join

_SPECIAL = {f"{role}_token": f"[{role}]" for role in ("pad", "unk", "cls", "sep", "mask")}


def tiny_encoder(*corpora: Corpus, steps: int = 200) -> Path:
    """The folder of a small BERT that has learnt to guess the masked words of some texts."""
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import BertConfig, BertForMaskedLM, PreTrainedTokenizerFast, logging

    corpus = join("", corpora)
    forms = corpus.folded().astype("str")
    words = [*_SPECIAL.values(), *forms.value_counts().index[:1_000]]
    splitter = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "[unk]"))
    splitter.normalizer = normalizers.Lowercase()
    splitter.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    splitter.post_processor = processors.BertProcessing(("[sep]", 3), ("[cls]", 2))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=splitter, **_SPECIAL)
    sentences = forms.groupby(corpus.tokens["sentence"]).agg(" ".join)
    texts = tokenizer(sentences.tolist(), padding=True, truncation=True, max_length=16)

    torch.manual_seed(0)
    sizes: dict[str, Any] = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    network = BertForMaskedLM(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes))
    optimizer = torch.optim.Adam(network.parameters(), 0.005)
    for batch in np.random.default_rng(0).integers(len(sentences), size=(steps, 32)):
        truth = torch.tensor([texts["input_ids"][number] for number in batch])
        hidden = (torch.rand(truth.shape) < 0.25) & (truth >= len(_SPECIAL))
        shown = truth.masked_fill(hidden, tokenizer.mask_token_id)
        optimizer.zero_grad()
        network(shown, truth > 0, labels=truth.masked_fill(~hidden, -100)).loss.backward()
        optimizer.step()
    folder = data_folder() / "encoders" / digest_of([forms, steps]) / "tiny"
    logging.disable_progress_bar()
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder

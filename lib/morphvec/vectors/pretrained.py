"""Finding a pretrained encoder's files, and loading its network."""

import hashlib
import os
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from morphvec.cache import data_folder
from morphvec.errors import MorphvecError

ENGLISH = "FacebookAI/roberta-base"
MULTILINGUAL = "FacebookAI/xlm-roberta-base"
REVISIONS = {
    ENGLISH: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    MULTILINGUAL: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}
_SIZES = {ENGLISH: "0.5 GB", MULTILINGUAL: "1.1 GB"}
FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]  # none of which can hold code
DEVICE_VARIABLE = "MORPHVEC_DEVICE"
_PARTS = {
    "weights (model.safetensors)": ["*.safetensors"],
    "configuration (config.json)": ["config.json"],
    "tokeniser (tokenizer.json)": ["tokenizer.json", "vocab.*", "*.model"],
}
_QUANTISED = ("roberta", "xlm-roberta")  # the kinds whose accuracy in 8 bits has been measured
_DEPTH = 5 / 6  # of the layers: grammar is clearest there, and the rest need not be run
# A network reads this once, to show that it works, and how large its activations are.
_SAMPLE = """She had walked home before the 12 old men were arrested, hadn't she?
Die Kinder haben dem Lehrer nichts erklärt. Nous finissons les lettres (et les cartes) demain!
Я вижу стол у окна. Talossamme asuu kaksi pientä kissaa. Evlerimizden geliyorlar.
Τα παιδιά έγραψαν. الكتب على الطاولة. बच्चे घर जा रहे हैं। 子供が本を読んだ。"""


def missing_parts(folder: Path) -> list[str]:
    """What a model's folder lacks. Without its tokeniser, every word would be read as unknown."""
    return [
        part
        for part, patterns in _PARTS.items()
        if not any(file for pattern in patterns for file in folder.glob(pattern))
    ]


def locate(name: str) -> Path:
    """A named model's folder: in the data folder, in Hugging Face's cache, or else downloaded."""
    from huggingface_hub import snapshot_download

    wanted: dict[str, Any] = {"revision": REVISIONS.get(name), "allow_patterns": FILES}
    copies = sorted((data_folder() / "encoders" / name).glob(wanted["revision"] or "*"))
    with suppress(OSError, ValueError):
        copies.append(Path(snapshot_download(name, local_files_only=True, **wanted)))
    for folder in copies:
        if not missing_parts(folder):
            return folder
    if name in _SIZES:
        print(f"Downloading {name} ({_SIZES[name]}).", file=sys.stderr)
    try:
        return Path(snapshot_download(name, **wanted))
    except Exception as error:  # the hub's client passes on those of its HTTP library
        raise MorphvecError(
            f"The encoder {name!r} is no folder here, and could not be fetched whole from "
            f"huggingface.co ({type(error).__name__}). Check the name and the network, or give "
            "encoder=None to do without one."
        ) from error


def fingerprint(folder: Path) -> str:
    """A digest of the layers' output biases, which any further training would have changed."""
    from safetensors import SafetensorError, safe_open

    digests = []
    for file in folder.glob("*.safetensors"):
        with suppress(SafetensorError, TypeError), safe_open(file, "numpy") as saved:
            names = [name for name in saved.offset_keys() if name.endswith("output.dense.bias")]
            digests += [hashlib.sha256(saved.get_tensor(name)).hexdigest() for name in names]
    return hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()


def chosen_device() -> str:
    """The processor, unless the user has named one of PyTorch's other devices."""
    return os.environ.get(DEVICE_VARIABLE) or "cpu"


def _checked(device: str) -> str:
    import torch

    try:
        torch.zeros(1, device=device).cpu()
    except Exception as error:  # each backend has an error of its own
        raise MorphvecError(
            f"{DEVICE_VARIABLE} is {device!r}, which PyTorch cannot use here. Set it to cpu, or to "
            "a device that you have, such as cuda or mps."
        ) from error
    return device


@lru_cache(maxsize=4)
def load_tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder)


@lru_cache(maxsize=4)
def has_masked_head(folder: Path) -> bool:
    """Whether the saved weights hold all of a head that guesses masked words."""
    try:
        _, report = _from_folder("AutoModelForMaskedLM", folder)
    except ValueError:  # this kind of model has no such head
        return False
    return not report["missing_keys"]


def _from_folder(kind: str, folder: Path) -> tuple[Any, dict[str, Any]]:
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    loader = getattr(transformers, kind)
    return loader.from_pretrained(folder, dtype=torch.float32, output_loading_info=True)


@lru_cache(maxsize=2)
def load_network(folder: Path, with_head: bool, device: str, exact: bool) -> Any:
    """The network with its head for masked words, or else only its lower layers.

    On the processor its layers work in 8 bits, unless it is to be `exact`.
    """
    import torch

    def read_sample() -> None:
        with torch.inference_mode():
            network.base_model(torch.tensor([tokenizer(_SAMPLE)["input_ids"]]))

    try:
        tokenizer = load_tokenizer(folder)
        network, _ = _from_folder("AutoModelForMaskedLM" if with_head else "AutoModel", folder)
        if None in (tokenizer.cls_token_id, tokenizer.sep_token_id):
            raise ValueError("its tokeniser has no marks for the ends of a sentence")
        layers = getattr(getattr(network.base_model, "encoder", None), "layer", [])
        if not with_head:
            del layers[max(1, round(_DEPTH * len(layers))) :]
        if device == "cpu" and not exact and network.config.model_type in _QUANTISED:
            from morphvec.vectors.quantised import quantise

            quantise(network.base_model.encoder, read_sample)
        else:
            read_sample()
    except Exception as error:  # a foreign model can fail in any way
        raise MorphvecError(
            f"The model in {folder} cannot serve as an encoder ({type(error).__name__}: "
            f"{str(error)[:200]}). Give one of BERT's kind, such as {MULTILINGUAL!r}."
        ) from error
    return network.to(_checked(device))

import numpy as np
import pandas as pd

from morphvec.derivation import data


def invented(count, seed):
    """A prefix whose nasal assimilates, and a suffix that takes the place of a final vowel."""
    rng = np.random.default_rng(seed)
    bases = [
        "".join(rng.choice(list(letters)) for letters in ["ptk", "aiu", "lrsn", "aiu", "tsa"])
        for _ in range(count)
    ]
    rows = [(base, "NOT", ("om" if base[0] == "p" else "on") + base) for base in bases[::2]]
    rows += [(base, "DOER", base.removesuffix("a") + "ek") for base in bases[1::2]]
    return pd.DataFrame(rows, columns=data.COLUMNS)

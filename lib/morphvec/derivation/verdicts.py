"""The rows of `claims.csv` that notebook 10 writes."""

from typing import Any

import pandas as pd

from morphvec import stats
from morphvec.notebook.claims import claim

WHOLE = "AGGR+FREQ+DICT"


def _against(
    name: str, measure: str, new: pd.Series, old: pd.Series, sign: int = 1
) -> dict[str, Any]:
    control = (str(old.name), old.mean())
    return claim(
        name, measure, stats.share(new), control, difference=stats.mean(new - old), sign=sign
    )


def rows(
    right: pd.DataFrame,
    hubs: pd.DataFrame,
    searched: pd.DataFrame,
    test: pd.DataFrame,
    comparable: bool,
) -> list[dict[str, Any]]:
    """D1 to D5 and O7. `right` and `hubs` have a row for each item and a column for each system.

    The paper's figure is only set beside ours if the split is `comparable`.
    """
    rivals = right.filter(regex="^(SEQ|AGGR|DIST$)").mean()
    found = [
        _against(name, f"accuracy of {new}", right[new], right[old])
        for name, new, old in [
            ("D1", "AGGR", rivals[["SEQ", "DIST"]].idxmax()),
            ("D2", "SEQ+DICT", "SEQ"),
            ("D2", "SEQ+FREQ", "SEQ"),
        ]
    ]
    if comparable:
        measure = "accuracy of all parts (the paper's figure is inferred)"
        found.append(
            claim(
                "D2", measure, stats.share(right[WHOLE]), ("SEQ", rivals["SEQ"]), paper_value=0.82
            )
        )
    repeated = hubs["DIST, cosine, filtered"], hubs["DIST, cosine"].rename("no filter")
    found.append(_against("D3", "repeated answers with the filter", *repeated, sign=-1))

    path, beam = "shortest path", "beam of 10"
    hits, states = (
        stats.by_item(searched, "system", name, "item") for name in ("correct", "states")
    )
    effort = states[path] / states[beam]
    found += [
        claim(
            "D4",
            f"accuracy of {path}",
            stats.share(hits[path]),
            (beam, hits[beam].mean()),
            matches=True,
        ),
        claim(
            "D4",
            "its states, as a share of the beam's",
            stats.mean(effort),
            (beam, 1),
            difference=stats.mean(effort - 1),
            sign=-1,
        ),
    ]
    gains, nominal = right[WHOLE] - right["SEQ"], (test["transformation"] == "ADJ-NOM").to_numpy()
    if nominal.any():
        own, others = gains[nominal], gains[~nominal]
        control = ("other items", others.mean())
        found.append(
            claim(
                "D5",
                "nominals' gain over SEQ",
                stats.mean(own),
                control,
                difference=stats.gap(own, others),
            )
        )
    return [
        *found,
        _against("O7", "accuracy of ranking", right["ranking (ours)"], right[rivals.idxmax()]),
    ]

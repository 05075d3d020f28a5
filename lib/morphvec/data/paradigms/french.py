"""French verb paradigms, from the Verbiste tables."""

from itertools import product

import pandas as pd

from morphvec.cache import read_once
from morphvec.data.cells import PARTICIPLE, PLAIN, PRESENT_PARTICIPLE, cell_of
from morphvec.data.readers.streams import read_xml
from morphvec.data.sources import SOURCES


def _finite(mood: str, tense: str) -> list[str | None]:
    return [
        cell_of(f"Mood={mood}|Tense={tense}|Person={person}|Number={number}", "fr")
        for number, person in product(("Sing", "Plur"), "123")
    ]


# The cell of each slot of a template. As in UniMorph, the past participle is one cell, whatever
# its gender and number.
_SLOTS: dict[str, list[str | None]] = {
    "Infinitif/infinitif-présent": [PLAIN],
    "Indicatif/présent": _finite("Ind", "Pres"),
    "Indicatif/imparfait": _finite("Ind", "Imp"),
    "Indicatif/futur-simple": _finite("Ind", "Fut"),
    "Indicatif/passé-simple": _finite("Ind", "Past"),
    "Conditionnel/présent": _finite("Cnd", "Pres"),
    "Subjonctif/présent": _finite("Sub", "Pres"),
    "Subjonctif/imparfait": _finite("Sub", "Imp"),
    "Imperatif/imperatif-présent": [_finite("Imp", "Pres")[slot] for slot in (1, 3, 4)],
    "Participe/participe-présent": [PRESENT_PARTICIPLE],
    "Participe/participe-passé": [PARTICIPLE] * 4,
}


@read_once
def paradigms() -> pd.DataFrame:
    """lexeme, cell, form. A template's name, as in `pla:cer`, says what to cut from the infinitive."""
    templates, verbs = (read_xml(file) for file in SOURCES["verbiste"].files())
    endings = {
        template.get("name"): [
            (cell, ending.text or "")
            for path, cells in _SLOTS.items()
            for cell, slot in zip(cells, template.findall(f"{path}/p"), strict=False)
            for ending in slot.findall("i")
        ]
        for template in templates.iter("template")
    }
    rows = []
    for verb in verbs.iter("v"):
        infinitive, template = verb.findtext("i"), verb.findtext("t")
        stem = infinitive[: len(infinitive) - len(template.partition(":")[2])]
        rows += [(infinitive, cell, stem + ending) for cell, ending in endings[template]]
    return pd.DataFrame(rows, columns=["lexeme", "cell", "form"]).drop_duplicates(ignore_index=True)

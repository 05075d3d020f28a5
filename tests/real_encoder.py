"""The real English encoder on a few sentences. It is a download, so `make test` leaves this out."""

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRETERIT

EXPECTED = {
    "Has she walked home?": [PARTICIPLE],
    "Was he arrested?": [PARTICIPLE],
    "She walked home.": [PRETERIT],
    "The police arrested him yesterday.": [PRETERIT],
    "The man arrested by the police walked free.": [PARTICIPLE, PRETERIT],
}

if __name__ == "__main__":
    model = mv.learn_cells(mv.read_corpus("brown[100000]"), background=None, encoder=True)
    for sentence, expected in EXPECTED.items():
        labels = model.label(sentence)
        cells = labels["cell"][labels["form"].str.endswith("ed")].tolist()
        assert cells == expected, f"{sentence} gave {cells}"
    print(f"The English encoder got all {len(EXPECTED)} sentences right.")

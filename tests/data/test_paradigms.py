import pytest

import morphvec as mv
from morphvec.data.cells import PARTICIPLE, PRESENT_PARTICIPLE, PRETERIT, THIRD_SINGULAR


@pytest.mark.parametrize(
    "line",
    [
        "walk walks walking walked walked",
        "eat eats eating ate eaten",
        "stop stops stopping stopped stopped",
        "hope hopes hoping hoped hoped",
        "try tries trying tried tried",
        "play plays playing played played",
        "die dies dying died died",
        "agree agrees agreeing agreed agreed",
        "argue argues arguing argued argued",
        "fix fixes fixing fixed fixed",
        "admit admits admitting admitted admitted",
        "visit visits visiting visited visited",
        "panic panics panicking panicked panicked",
        "travel travels travelling/traveling travelled/traveled travelled/traveled",
        "undergo undergoes undergoing underwent undergone",
        "understand understands understanding understood understood",
        "upset upsets upsetting upset upset",
        "forget forgets forgetting forgot forgotten",
        "relay relays relaying relayed relayed",
        "have has having had had",
    ],
)
def test_english_forms(line):
    verb, *expected = line.split()
    forms = mv.read_paradigms("en").query("lexeme == @verb").groupby("cell")["form"].agg("/".join)
    assert forms[[THIRD_SINGULAR, PRESENT_PARTICIPLE, PRETERIT, PARTICIPLE]].tolist() == expected


@pytest.mark.parametrize("cell", [PRETERIT, PARTICIPLE])
def test_the_lexicon_covers_browns_tags(brown, cell):
    known = mv.read_paradigms("en").query("cell == @cell")["form"]
    assert brown.folded()[brown.tokens["cell"] == cell].isin(known).mean() > 0.98

"""Russian paradigms, from OpenCorpora's dictionary as pymorphy3 packs it."""

import pandas as pd

from morphvec.cache import cached, progress

_CATEGORIES = {
    "NOUN": "N",
    "ADJF": "ADJ",
    "ADJS": "ADJ;LGSPEC1",
    "COMP": "ADJ;CMPR",
    "VERB": "V",
    "INFN": "V;NFIN",
    "PRTF": "V;V.PTCP",
    "PRTS": "V;V.PTCP;LGSPEC1",
    "GRND": "V;V.CVB",
    "NUMR": "NUM",
    "NPRO": "PRO",
}
_FEATURES = dict(
    pair.split("=")
    for pair in (
        "indc=IND impr=IMP pres=PRS past=PST futr=FUT actv=ACT pssv=PASS nomn=NOM gent=GEN gen2=GEN "
        "datv=DAT accs=ACC acc2=ACC ablt=INS loct=ESS loc2=ESS voct=VOC 1per=1 2per=2 3per=3 sing=SG "
        "plur=PL masc=MASC femn=FEM neut=NEUT"
    ).split()
)
_NO_FORMS = {"Abbr", "Init", "Erro", "Dist"}  # abbreviations, initials and misspellings


def _cell(tag: str) -> str | None:
    """A tag's cell. A noun's gender and a verb's aspect are the lexeme's, and are left out."""
    category, *names = tag.replace(" ", ",").split(",")
    if category not in _CATEGORIES or not _NO_FORMS.isdisjoint(names):
        return None
    inherent = ("masc", "femn", "neut") if category == "NOUN" else ()
    features = [_FEATURES[name] for name in _FEATURES if name in names and name not in inherent]
    label = "DET" if category == "ADJF" and "Apro" in names else _CATEGORIES[category]
    return ";".join([label, *features])


@cached(1, "pymorphy3-dicts-ru")
def russian_paradigms() -> pd.DataFrame:
    """lexeme, cell, form. The dictionary has a stem and a numbered template for each lexeme."""
    from pymorphy3 import MorphAnalyzer

    dictionary = MorphAnalyzer(lang="ru").dictionary
    slots = pd.DataFrame(
        (template, prefix, _cell(str(tag)), suffix)
        for template in range(len(dictionary.paradigms))
        for prefix, tag, suffix in dictionary.build_paradigm_info(template)
    ).set_axis(["template", "prefix", "cell", "suffix"], axis=1)
    stems = pd.DataFrame(
        (word, template, dictionary.build_stem(dictionary.paradigms[template], 0, word))
        for word, (template, slot) in progress(dictionary.words.iteritems(), "Reading Russian")
        if slot == 0
    ).set_axis(["lexeme", "template", "stem"], axis=1)
    table = stems.merge(slots.dropna().drop_duplicates())
    table["form"] = table["prefix"] + table["stem"] + table["suffix"]
    return table[["lexeme", "cell", "form"]].drop_duplicates(ignore_index=True)

"""The registry of data sources: where each comes from, and under what terms."""

from typing import Any

from morphvec.data.fetching import Archive, Download, Model, Packaged


def _nltk(folder: str) -> dict[str, Any]:
    home = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
    return {"url": f"{home}/{folder}.zip", "folder": f"nltk_data/corpora/{folder}"}


def _spacy(name: str) -> dict[str, Any]:
    home, release = "https://github.com/explosion/spacy-models/releases/download", f"{name}-3.8.0"
    url = f"{home}/{release}/{release}-py3-none-any.whl"
    return {
        "url": url,
        "folder": f"explosion/{release}",
        "members": f"{name}/*/*/model",
        "inner": ".",
    }


BROWN = Packaged(
    "brown",
    "The Brown corpus: American prose of 1961, with its own tags.",
    "may be used for non-commercial purposes",
    "W. N. Francis and H. Kučera, Brown University",
    **_nltk("brown"),
    members="c[a-r][0-9][0-9]",
    sha256="4c61322d1524580dd229dd4fb1ccfc3af81b5a434ffb4d8601d4159533e55244",
)
FRAMENET = Packaged(
    "framenet",
    "FrameNet 1.7's distinct example sentences, with machine-made CLAWS5 or TreeTagger tags. "
    "Most come from the BNC, but lexicographers chose them: they are no random sample of it.",
    "CC BY 3.0",
    "the FrameNet project, International Computer Science Institute, Berkeley",
    **_nltk("framenet_v17"),
    members="lu/lu*.xml",
    sha256="5b475dcbadfd456689e21b0097625c954e2d2be008e64411f57f069ba3759419",
)
WORDNET = Packaged(
    "wordnet",
    "WordNet 3.0: verbs for the English paradigms, derivational families, and synonyms.",
    "WordNet 3.0 licence",
    "Princeton University",
    **_nltk("wordnet"),
    members="data.*",
    sha256="21297da25dfb626237b6c8a745d8fb8b70bbe207a908d4168b1a03282e222ce8",
)
ABC = Packaged(
    "abc",
    "Rural and science news of 2006, as plain text.",
    "none stated",
    "the Australian Broadcasting Commission",
    **_nltk("abc"),
    members="*.txt",
    sha256="06c000e1d9870afa45f73634be25325bcf7471bc044a596f64febc3dd379a84d",
)
REUTERS = Packaged(
    "reuters",
    "The training part of Reuters-21578: financial news of 1987, as plain text.",
    "for research purposes only",
    "Reuters Ltd. and Carnegie Group, Inc.",
    **_nltk("reuters"),
    members="training/*",
    sha256="7bdf9e20fb1fd76345871efd562446f016876b6de9bb1d92d093d60cb01cde43",
)
REVIEWS = Packaged(
    "movie-reviews",
    "2,000 film reviews from the web, in lower case.",
    "CC BY 4.0",
    "Bo Pang and Lillian Lee",
    **_nltk("movie_reviews"),
    members="*/*.txt",
    sha256="17697930eedf0c02808fb1e5f377dcab7bd7d087730acff083384fc22bedca5a",
)
ELTEC_ENG = Download(
    "eltec-eng",
    "99 English novels of 1840 to 1920 in TEI. They have no tags, so spaCy's tagger adds them.",
    "texts in the public domain, markup CC BY 4.0",
    "the European Literary Text Collection (ELTeC), English collection edited by Lou Burnard",
    repo="COST-ELTeC/ELTeC-eng",
    commit="3db3b6738a836f0e1b276b6c9703e42f4297f978",
)
EWT = Download(
    "ewt",
    "UD English-EWT, dev and test: web text with gold tags and dependencies.",
    "CC BY-SA 4.0",
    "Natalia Silveira, Timothy Dozat, Christopher Manning and the other contributors in its README",
    repo="UniversalDependencies/UD_English-EWT",
    commit="15d613d8447b3478787d4c278730a1e48a945efb",
)
ELTEC_FRA = Download(
    "eltec-fra",
    "100 French novels of 1840 to 1920, as plain text.",
    "public domain",
    "the European Literary Text Collection (ELTeC), French collection",
    repo="COST-ELTeC/ELTeC-fra",
    commit="83f0a43fdb967cd1db646027a1a237307e4924a1",
)
GSD = Download(
    "gsd",
    "UD French-GSD, dev and test: news, reviews and Wikipedia with gold features.",
    "CC BY-SA 4.0",
    "Marie-Catherine de Marneffe, Bruno Guillaume and the other contributors in its README",
    repo="UniversalDependencies/UD_French-GSD",
    commit="830e2782304af08b3cc1c9250475343e04274d81",
)
SEQUOIA = Download(
    "sequoia",
    "UD French-Sequoia, all of it: news, parliament, medicine and Wikipedia with gold features.",
    "LGPL-LR",
    "Marie Candito, Djamé Seddah, Guy Perrier and Bruno Guillaume",
    repo="UniversalDependencies/UD_French-Sequoia",
    commit="f5b049600c89d2cf15ebbec860f75d703884d32b",
)
VERBISTE = Download(
    "verbiste",
    "Conjugation templates, and about 7,000 French verbs, as the verbecc project keeps them.",
    "the repository is LGPL-3; the tables derive from Verbiste (GPL)",
    "Pierre Sarrazin",
    repo="bretttolbert/verbecc",
    commit="e90e4f269ba30b8ae5e6259b0944cbb81c38d586",
)
NOMBANK = Packaged(
    "nombank",
    "NomBank's dictionaries NOMLEX-plus and ADJADV: nouns and adverbs with their bases.",
    "none stated for these dictionaries",
    "Adam Meyers and the Proteus project, New York University",
    **_nltk("nombank.1.0"),
    members="[AN][DO]*.1.0",
    sha256="b9a04d32eda164c1f4839517055fb9dee28e22005cfe5de94146331b09f066c0",
)
ENGLISH_MODEL = Model(
    "en_core_web_lg",
    "spaCy's English tagger, parser and word vectors.",
    "MIT",
    "Explosion",
    **_spacy("en_core_web_lg"),
    sha256="c03e2ffa932e3a0ac4e5aa02914ad1cdb78dd900f799b296199edafd617b32dc",
)
GERMAN_MODEL = Model(
    "de_core_news_sm",
    "spaCy's German parser and lemmatiser.",
    "MIT",
    "Explosion",
    **_spacy("de_core_news_sm"),
    sha256="d568a78d4f6fa7b1e5f23c21cb0602ee0dd2e3f0eb7740b510aa210ad9eb9157",
)
KLEXIKON = Archive(
    "klexikon",
    "German Wikipedia articles, and those on the same topics in a children's encyclopedia.",
    "CC BY-SA",
    "the authors of Wikipedia and Klexikon; collected by Dennis Aumiller and Michael Gertz",
    url="https://github.com/dennlinger/klexikon/archive/c909f38794b244c2d55d5b0037755390c56c9610.tar.gz",
    folder="dennlinger/klexikon/c909f38794b244c2d55d5b0037755390c56c9610",
    members="data/raw/*/*.txt",
    sha256="84ae0e5f444da93bab1a6c3f655446dc2f9235077750774afa4e056a2e867e4e",
)
CATVAR = Download(
    "catvar",
    "CatVar 2.1: English derivational families.",
    "OSL 1.1",
    "Nizar Habash and Bonnie Dorr (2003)",
    repo="nizarhabash1/catvar",
    commit="849925e11458ee59c77175759a21d023698d2255",
)
MORPHYNET = Download(
    "morphynet",
    "MorphyNet's German derivations, from Wiktionary.",
    "CC BY-SA 3.0",
    "Batsuren et al. (2021)",
    repo="kbatsuren/MorphyNet",
    commit="378144f64df58c78db5245af19d16a511ccecf3a",
)
DERIVBASE = Download(
    "derivbase-sample",
    "A sample of DErivBase 2.0's families, as Universal Derivations keeps it. "
    "It only serves to check other families.",
    "CC BY-SA 3.0",
    "Britta Zeller, Jan Šnajder and Sebastian Padó (2013)",
    repo="lukyjanek/universal-derivations",
    commit="b95488df95033269999fa80f04404bc331c87946",
)
RARE_WORDS = Download(
    "rare-words",
    "Rare Words: English pairs rated for similarity. A third party's copy.",
    "none stated",
    "Luong, Socher and Manning (2013)",
    repo="ziyi-yang/KG2Vec",
    commit="7ec9cf5bdf4694543caf48fa747b98450bc7ef6c",
)
MEN = Download(
    "men",
    "MEN: English pairs rated for relatedness. A third party's copy.",
    "CC BY 2.0",
    "Bruni, Tran and Baroni (2014)",
    repo="benathi/word2gm",
    commit="56bda7d964b2eede9b0280e7b9a3b9cdbb06fa38",
)
DKPRO = Download(
    "dkpro",
    "Gur350 and Gur65 (German pairs rated for relatedness), and the Reader's Digest synonym questions.",
    "the modules are Apache-2.0; the questions are the magazine's",
    "Gurevych (2005); Zesch, Gurevych and Mühlhäuser (2007)",
    repo="dkpro/dkpro-similarity",
    commit="01e4e8eec259770c2e25efe6684d54705148030e",
)
WORDSIM_DE = Download(
    "wordsim-de",
    "WordSim-353, translated into German and rated again.",
    "none stated",
    "Leviant and Reichart (2015)",
    repo="iraleviant/eval-multilingual-simlex",
    commit="fe6ec12a54f2ef8620adac68f116a8bd9a980ee8",
)
COTTERELL = Download(
    "cotterell",
    "English derivation pairs, split for training, development and test.",
    "none stated",
    "Cotterell et al. (2017)",
    repo="ryancotterell/derviational-paradigms",
    commit="2eba18b1f05906a407ccdba5bf7c532e5a9b11b8",
)
SOURCES = [source for source in list(globals().values()) if isinstance(source, Archive | Download)]


def cards() -> str:
    """A Markdown card for each source, as `data/README.md` shows them."""
    return "\n".join(
        f"### {source.name}\n\n{source.holds}\n\n- From: {source.origin}\n"
        f"- Licence: {source.licence}\n- Credit: {source.credit}\n"
        for source in SOURCES
    )

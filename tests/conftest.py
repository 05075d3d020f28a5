import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import settings

import morphvec as mv
from morphvec.syncretism.verbs import SLIDES_REFERENCES, _pairs

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def empty_data_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MORPHVEC_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def brown():
    return mv.read_corpus("brown")


@pytest.fixture(scope="session")
def brown_space(brown):
    return mv.train_vectors(brown, tagged=True)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return write


@pytest.fixture(scope="session")
def planted():
    """Tagged and untagged spaces in which a verb is its lexeme plus or minus one cell vector.

    The cell vector is long, so a preterit's nearest neighbours are other preterits. The untagged
    space is rotated.
    """
    rng, pairs = np.random.default_rng(0), _pairs().drop_duplicates("lexeme").set_index("lexeme")
    regular = "walk talk jump open close help need want play stay call kill fill pull push".split()
    size, tagged, untagged = 60, {}, {}
    cell = np.eye(size)[0] * 0.8
    for verb in pairs.loc[[*SLIDES_REFERENCES, *regular]].itertuples():
        lexeme = np.append(0, rng.normal(size=size - 1))
        lexeme *= 0.6 / np.linalg.norm(lexeme)
        tagged |= {f"{verb.preterit}/PST": lexeme - cell, f"{verb.participle}/PTCP": lexeme + cell}
        untagged |= {verb.preterit: lexeme - cell, verb.participle: lexeme + cell}
        if verb.syncretic:
            untagged[verb.preterit] = lexeme
    others = {f"w{number}": rng.normal(size=size) for number in range(200)}
    rotation = np.linalg.qr(rng.normal(size=(size, size)))[0]

    def space(vectors):
        table = pd.DataFrame(vectors | others).T
        made = KeyedVectors(size)
        made.add_vectors(table.index.tolist(), table.to_numpy())
        made.expandos["count"] = np.full(len(made), 100)
        return made

    tagged, untagged = space(tagged), space(untagged)
    untagged.vectors = (untagged.vectors @ rotation).astype(np.float32)
    return tagged, untagged

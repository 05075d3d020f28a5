import pandas as pd
import pytest
from distributed import LocalCluster

import morphvec as mv
from morphvec.cache import data_folder
from morphvec.syncretism.quality import quality

GRID = dict(corpus="brown", words=[150_000], seed=[0, 1], epochs=1, vector_size=16)


def test_a_sweep_is_tidy_and_resumes(brown, monkeypatch):
    table = mv.sweep(**GRID)
    assert list(table) == [*GRID, "measure", "value", "low", "high", "n"]
    assert table["seed"].tolist() == [0, 0, 0, 1, 1, 1]
    entries = {
        file: file.stat().st_mtime_ns for file in data_folder().glob("cache/shared_skip_gram/*.pkl")
    }
    assert len(entries) >= 2
    space = mv.train_vectors(brown.sample(150_000), True, 1, epochs=1, vector_size=16)
    assert table["value"].tolist()[3:] == quality(space)["value"].tolist()
    pd.testing.assert_frame_equal(mv.sweep(**GRID), table)
    assert {
        file: file.stat().st_mtime_ns for file in data_folder().glob("cache/shared_skip_gram/*.pkl")
    } == entries


def test_the_same_sweep_runs_on_a_dask_cluster():
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        table = mv.sweep(scheduler=cluster.scheduler_address, **GRID)
        assert cluster.scheduler.n_tasks >= 2
    pd.testing.assert_frame_equal(table, mv.sweep(**GRID))


@pytest.mark.parametrize(
    ("grid", "message"),
    [({"sede": [1]}, "'seed'"), ({"window": [3, 0]}, "window"), ({"seed": []}, "empty")],
)
def test_a_bad_grid_is_refused_at_once(grid, message):
    with pytest.raises(mv.MorphvecError, match=message):
        mv.sweep(**grid)

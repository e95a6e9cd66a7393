"""Projectors in other processes."""

import multiprocessing
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

import pclc


def project_where(frame: pd.DataFrame, projector: pclc.Projector) -> pd.DataFrame:
    return projector.project_frame(frame).assign(process=os.getpid())


def test_a_dask_cluster_gives_the_same_bits(plasma: Path) -> None:
    sample = pd.read_csv(plasma / "predictions.csv", comment="#")
    frame = sample.sample(30_000, replace=True, random_state=1, ignore_index=True)
    frame *= np.random.default_rng(1).normal(1, 0.02, frame.shape)
    frame.loc[7, "Tg"] = np.nan
    laws = pclc.load_laws(plasma / "plasma.law")
    projector = laws.projector(metric=laws.spread(sample))
    want = projector.project_frame(frame)
    cluster = LocalCluster(
        n_workers=3, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster):
        parts = dd.from_pandas(frame, npartitions=13)
        meta = project_where(frame[:0], projector)
        got = parts.map_partitions(partial(project_where, projector=projector), meta=meta).compute()
    assert got["process"].nunique() > 1
    assert os.getpid() not in set(got["process"])
    assert (want["status"] == "ok").sum() == len(frame) - 1
    pd.testing.assert_frame_equal(got.drop(columns="process"), want, check_exact=True)


def test_spawned_workers(mass: pclc.Projector) -> None:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        result = pool.apply_async(mass.project, ([10, -1], [[8, 7], [1, 1]])).get(120)
    assert_allclose(result.outputs[0], [4, 6])
    assert list(result.status) == ["ok", "infeasible: mass"]


needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_workers_fail_clearly(mass: pclc.Projector) -> None:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        for task in [partial(mass.project, [10], [8, 7]), partial(pclc.compile, "system s")]:
            with pytest.raises(pclc.ForkError, match="spawn"):
                pool.apply_async(task).get(120)
    assert mass.project([10], [8, 7]).failed == 0


@needs_fork
def test_importing_alone_leaves_fork_working() -> None:
    script = """
import multiprocessing, pclc
with multiprocessing.get_context("fork").Pool(1) as pool:
    laws = pool.apply(pclc.compile, ("system s\\noutput a [1] +- 1\\nlaw l: a = 2",))
    print(pool.apply(laws.project, (None, [5])).outputs)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=120) == b"[2.]\n"

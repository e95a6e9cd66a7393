"""Laws, arrays and frames."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pclc


def test_rows_and_their_status(mass: pclc.Projector) -> None:
    predicted = np.array([[3.5, 7], [-0.2, 1.1], [1, 1], [np.nan, 1]])
    before = predicted.copy()
    result = mass.project([10, 1, -1, 1], predicted, distance=True)
    assert_allclose(result.outputs, [[3.1, 6.9], [0, 1], [np.nan] * 2, [np.nan] * 2])
    assert list(result.status) == ["ok", "ok", "infeasible: mass", "missing: top"]
    assert (result.failed, list(result.ok)) == (2, [True, True, False, False])
    assert result.distance is not None
    assert_allclose(result.distance[0], 5**0.5)
    assert_array_equal(predicted, before)


def unaligned(array: Any) -> Any:
    return np.frombuffer(b"x" + array.tobytes(), offset=1).reshape(array.shape)


LAYOUTS: list[Callable[[Any], Any]] = [
    lambda a: a.astype(np.float32),
    lambda a: a.astype(np.float16),
    lambda a: a.astype(np.int8),
    lambda a: a.astype(">f8"),
    lambda a: a.astype(object),
    np.asfortranarray,
    lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    lambda a: np.frombuffer(a.tobytes()).reshape(a.shape),
    unaligned,
    np.ndarray.tolist,
    pd.DataFrame,
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_dtype_or_layout(mass: pclc.Projector, layout: Callable[[Any], Any]) -> None:
    result = mass.project(layout(np.array([[10.0], [5]])), layout(np.array([[8.0, 7], [2, 3]])))
    assert_allclose(result.outputs, [[4, 6], [2, 3]])


def test_shapes(mass: pclc.Projector) -> None:
    assert_allclose(mass.project(10, [8, 7]).outputs, [4, 6], strict=False)
    assert mass.project(10, [8, 7]).status == "ok"
    assert_allclose(mass.project([10], np.full((2, 3, 2), [8, 7])).outputs[1, 2], [4, 6])
    assert mass.project(np.empty((0, 1)), np.empty((0, 2))).outputs.shape == (0, 2)
    assert mass.project([10], np.ma.array([8, 7], mask=[0, 1])).status == "missing: bottom"
    predicted = np.array([[8.0, 7]])
    assert mass.project([[10]], predicted, out=predicted).outputs is predicted
    assert_allclose(predicted, [[4, 6]])


def test_refusals(splitter: pclc.Laws, mass: pclc.Projector) -> None:
    frame = pd.DataFrame({"feed": [1], "Top": [1], "bottom": [1]})
    calls: dict[str, Callable[[], object]] = {
        r"last axis must be 2 \(top, bottom\)": lambda: mass.project([1], [1, 2, 3]),
        "not the same rows": lambda: mass.project([1, 2, 3], np.ones((2, 2))),
        "real numbers": lambda: mass.project([1], [1j, 2]),
        "out must be": lambda: mass.project([1], [1, 2], out=np.empty(3)),
        'no law or set named "heat"': lambda: splitter.projector(laws=["heat"]),
        "no predicted output named 'feed'": lambda: splitter.projector(metric={"feed": 1}),
        "not a metric file": lambda: splitter.projector(metric=pclc.Metric(b"text")),
        "no column for top; is it 'Top'": lambda: mass.project_frame(frame),
        "are both top": lambda: mass.project_frame(frame.assign(top=1, distillate=1)),
        r"column 'top \[m\]'": lambda: mass.project_frame(frame.assign(**{"top [m]": 1})),
        "no model": lambda: mass.predict([1]),
    }
    for message, call in calls.items():
        with pytest.raises(pclc.Error, match=message):
            call()


def test_diagnostics() -> None:
    with pytest.raises(pclc.LawError) as caught:
        pclc.compile("system s\noutput a [m]\nlaw l: a = 1 [s]\nlaw k: a = b\n", "s.law")
    assert [d[:2] for d in caught.value.diagnostics] == [("s.law", 3), ("s.law", 4)]
    assert "^" in str(caught.value)


def test_choices(splitter: pclc.Laws) -> None:
    assert_allclose(splitter.project(10, [8, 7], params={"share": 0.1}).outputs, [1, 9])
    assert_allclose(splitter.project(10, [8, 7], laws=[]).outputs, [8, 7])
    result = splitter.project(10, [8, 7], without="valve", metric={"bottom": 0.2})
    assert_allclose(result.outputs, [5.5, 4.5])


def test_unknowns_and_no_inputs() -> None:
    laws = pclc.compile("""system cube
        output a, b [1] +- 1
        unknown x [1] guess 1
        law one: a = x^3
        law two: b = x^3""")
    assert_allclose(laws.project(None, [[7, 9], [1, 1]]).outputs, [[8, 8, 2], [1, 1, 1]])
    assert_allclose(laws.project_frame(pd.DataFrame({"a": [7], "b": [9]}))["x"], [2])


def test_frames(mass: pclc.Projector) -> None:
    frame = pd.DataFrame(
        {
            "status": ["mine", "too"],
            "bottom [g/s]": [7000, 1],
            "distillate": pd.array([8, None], dtype="Int64"),
            "feed": [10, 10],
        },
        index=["a", "a"],
    )
    before = frame.copy()
    lawful = mass.project_frame(frame)
    assert list(lawful.columns) == [*frame.columns, "pclc_status", "distance"]
    assert_allclose(lawful[["bottom [g/s]", "distillate"]], [[6000, 4], [np.nan, np.nan]])
    assert list(lawful["pclc_status"]) == ["ok", "missing: top"]
    assert list(lawful["status"]) == ["mine", "too"]
    assert_allclose(mass.project(frame.iloc[0], frame.iloc[0]).outputs, [4, 6])
    pd.testing.assert_frame_equal(frame, before)


def test_same_bits_as_the_command(
    plasma: Path, command: Callable[..., None], tmp_path: Path
) -> None:
    law, table = plasma / "plasma.law", plasma / "predictions.csv"
    command("project", law, table, "-o", tmp_path / "lawful.csv")
    want, frame = (
        pd.read_csv(path, float_precision="round_trip", comment="#")
        for path in (tmp_path / "lawful.csv", table)
    )
    got = pclc.load_laws(law).project_frame(frame)
    pd.testing.assert_frame_equal(got, want, check_exact=True, check_dtype=False)


def test_calibrate(splitter: pclc.Laws, tmp_path: Path) -> None:
    random = np.random.default_rng(1)
    truth = random.uniform(1, 2, (300, 2))
    feed, predicted = truth.sum(axis=1), truth + random.normal(0, [1e-4, 0.1], truth.shape)
    metric = splitter.calibrate(feed, predicted, truth, laws="mass")
    assert metric.report is not None
    assert metric.report["chosen"] == "diagonal"
    metric.save(tmp_path / "m")
    result = splitter.project(feed, predicted, laws="mass", metric=pclc.Metric.load(tmp_path / "m"))
    assert_allclose(result.outputs, truth, atol=1e-3)
    with pytest.raises(pclc.Error, match="g/s"):
        splitter.calibrate(1000 * feed, predicted, truth, laws="mass")


def test_threads_share_a_projector(splitter: pclc.Laws) -> None:
    predicted = np.random.default_rng(1).uniform(0, 10, (100_000, 2))
    want = splitter.projector(laws="mass", threads=1).project([10], predicted).outputs
    shared, results = splitter.projector(laws="mass", threads=3), []
    threads = [
        threading.Thread(target=lambda: results.append(shared.project([10], predicted).outputs))
        for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_allclose(want.sum(axis=1), 10)
    assert_array_equal(results, [want] * 4)

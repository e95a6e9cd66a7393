"""Model files."""

import pickle
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pclc


def test_a_model_predicts_as_the_command_does(
    plasma: Path, command: Callable[..., None], tmp_path: Path
) -> None:
    law, data, path = plasma / "plasma.law", tmp_path / "data.csv", tmp_path / "plasma.model"
    command("simulate", "plasma", "-n", "60", "-o", data)
    command("train", law, data, "--recipe=paper", "--epochs=20", "--ensemble=2", "-o", path)
    inputs = pd.read_csv(data)[["R", "P", "I"]]
    inputs.to_csv(tmp_path / "inputs.csv", index=False)

    def predicted(*flags: str) -> pd.DataFrame:
        command("predict", path, tmp_path / "inputs.csv", "-o", tmp_path / "out.csv", *flags)
        return pd.read_csv(tmp_path / "out.csv", float_precision="round_trip").drop(
            columns="outside"
        )

    model = pclc.load_model(path)
    for got, want in [
        (model.predict_frame(inputs), predicted()),
        (pickle.loads(pickle.dumps(model)).predict_frame(inputs), predicted()),
        (model.projector(laws="charge").predict_frame(inputs), predicted("--laws=charge")),
    ]:
        pd.testing.assert_frame_equal(got, want, check_exact=True, check_dtype=False)
    names = [v.name for v in model.predicted]
    assert (model.predict_raw(inputs) == predicted("--raw")[names].to_numpy()).all()

    stricter = pclc.compile(law.read_text() + "\nlaw wall: Tnw = 330 [K]\n")
    assert_allclose(pclc.load_model(path, stricter).predict_frame(inputs)["Tnw"], 330)
    with pytest.raises(pclc.Error, match="not a model file"):
        pclc.load_model(law)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(pclc.Error, match="truncated"):
        pclc.load_model(path)

"""Other ways to train and predict: PyTorch, scikit-learn and onnxruntime."""

import itertools
import time
from pathlib import Path
from typing import Any

import numpy as np
from job import Array, Job, fastest


def network(widths: list[int]) -> Any:
    from torch import nn

    layers = [m for a, b in itertools.pairwise(widths) for m in (nn.Linear(a, b), nn.LeakyReLU())]
    return nn.Sequential(*layers[:-1])


def single(rows: Array) -> Any:
    return rows.astype(np.float32)


def torch_step(job: Job) -> None:
    import torch

    widths, batch = job["widths"], job["batch"]
    model = network(widths)
    adam = torch.optim.Adam(model.parameters(), 1e-4, fused=True)
    x, y = torch.rand(batch, widths[0]), torch.rand(batch, widths[-1])

    def step() -> None:
        adam.zero_grad()
        torch.autograd.backward(torch.nn.functional.mse_loss(model(x), y))
        adam.step()

    job.report([fastest(step)], [])


def torch_predict(job: Job) -> None:
    """A large batch is quicker in pieces that fit the cache."""
    import torch

    model = network(job["widths"])
    with torch.inference_mode():
        job.time_rows(
            model,
            lambda rows: torch.cat([model(piece) for piece in rows.split(2048)]),
            prepare=lambda rows: torch.from_numpy(single(rows)),
        )


def sklearn_gp(job: Job) -> None:
    """Matérn 5/2 with a length for each input, and noise, on standardised logarithms.

    It reports the time to fit, and then to predict a row at each size.
    """
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

    logs, inputs, rows = np.log(job.rows()), job["inputs"], job["training_rows"]
    x = (logs[:, :inputs] - logs[:rows, :inputs].mean(0)) / logs[:rows, :inputs].std(0)
    kernel = ConstantKernel() * Matern(np.ones(inputs), nu=2.5) + WhiteKernel(1e-5, (1e-10, 1))
    start = time.perf_counter()
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(x[:rows], logs[:rows, inputs:])
    seconds = [time.perf_counter() - start]
    for size in job["sizes"]:
        seconds.append(fastest(model.predict, np.resize(x, (size, inputs))) / size)
    job.report(seconds, np.exp(model.predict(x[rows:])))


def export(job: Job) -> None:
    """Fits a model of each kind to the rows, and writes them as ONNX files."""
    from skl2onnx import to_onnx
    from sklearn import (
        ensemble,
        linear_model,
        multioutput,
        neural_network,
        pipeline,
        preprocessing,
        svm,
    )

    rows = job.rows()
    rows = single((rows - rows.mean(0)) / rows.std(0))
    x, y = rows[:, : job["inputs"]], rows[:, job["inputs"] :]
    for name, model in {
        "network, 3-256-256-17": neural_network.MLPRegressor(
            hidden_layer_sizes=(256, 256), max_iter=5, random_state=0
        ),
        "ridge": linear_model.Ridge(),
        "SVR": multioutput.MultiOutputRegressor(svm.SVR()),
        "forest of 100": ensemble.RandomForestRegressor(max_depth=10, random_state=0),
    }.items():
        fitted = pipeline.make_pipeline(preprocessing.StandardScaler(), model).fit(x, y)
        (Path(job["into"]) / f"{name}.onnx").write_bytes(to_onnx(fitted, x[:1]).SerializeToString())
    job.report([], [])


def onnxruntime(job: Job) -> None:
    import onnx
    import onnxruntime as ort

    # A batch that the file fixes at 1 is set free, which is much quicker than a call for each row.
    model = onnx.load(job["model"])
    for tensor in [*model.graph.input, *model.graph.output]:
        tensor.type.tensor_type.shape.dim[0].dim_param = "rows"
    del model.graph.value_info[:]
    options = ort.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    session = ort.InferenceSession(model.SerializeToString(), options)
    name = session.get_inputs()[0].name

    def whole(rows: Any) -> Any:
        return session.run(None, {name: rows})[0]

    def pieces(rows: Any) -> Any:
        return np.concatenate([whole(rows[at : at + 1024]) for at in range(0, len(rows), 1024)])

    job.time_rows(whole, pieces, prepare=single)

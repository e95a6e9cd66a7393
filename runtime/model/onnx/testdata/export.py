"""Write this folder's models, and onnxruntime's answers for them.

Run it here, with torch, onnxscript, scikit-learn, skl2onnx and onnxruntime.
Each line of NAME.txt is a row of inputs and then of outputs.
"""

from collections.abc import Callable

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import torch
from skl2onnx import to_onnx
from sklearn import compose, decomposition, ensemble, gaussian_process, impute, neighbors, svm
from sklearn import preprocessing as prep
from sklearn.linear_model import Ridge
from sklearn.multioutput import MultiOutputRegressor as EachOutput
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from torch import Tensor, nn

rng = np.random.default_rng(0)
torch.manual_seed(0)
X = rng.normal(size=(150, 5)).astype("f")
Y = np.c_[np.sin(X[:, 0]) * X[:, 1], X[:, 2] ** 2 + X[:, 4]]
ROWS = rng.normal(size=(12, 5)).astype("f")


def save(name: str, model: onnx.ModelProto) -> None:
    for item in [
        *model.graph.node,
        *model.graph.initializer,
        *model.graph.input,
        *model.graph.output,
    ]:
        item.ClearField("metadata_props")  # stack traces
    model.graph.ClearField("metadata_props")
    model.graph.ClearField("value_info")
    model.graph.name = name
    session = onnxruntime.InferenceSession(model.SerializeToString())
    side = name == "residual"
    onnx.save(
        model,
        f"{name}.onnx",
        save_as_external_data=side,
        location=f"{name}.onnx.data",
        size_threshold=100,
    )
    lines = []
    for row in ROWS:
        feed, at = {}, 0
        for tensor in session.get_inputs():
            batch, width = (size if isinstance(size, int) else 1 for size in tensor.shape)
            feed[tensor.name] = np.tile(row[at : at + width], (batch, 1)).astype(
                "d" if "double" in tensor.type else "f"
            )
            at += width
        lines.append(
            np.concatenate(
                [row[:at], *(out.reshape(batch, -1)[0] for out in session.run(None, feed))]
            )
        )
    np.savetxt(f"{name}.txt", lines, fmt="%.17g" if "double" in name else "%.9g")


class Net(nn.Module):
    def __init__(self, f: Callable[..., Tensor | tuple[Tensor, ...]], *parts: nn.Module) -> None:
        super().__init__()
        self.f, self.parts = f, nn.ModuleList(parts)

    def forward(self, x: Tensor) -> Tensor | tuple[Tensor, ...]:
        return self.f(x, *self.parts)


def indexing(x: Tensor, layer: nn.Module) -> tuple[Tensor, ...]:
    y = layer(x)
    y[:, 1] = y[:, 1].exp()
    columns = [
        x[:, 0] * x[:, -1],
        x[:, [3, 1]].amax(1),
        torch.where(x[:, 2] > 0, x[:, 1], -x[:, 0]),
        x.norm(dim=1),
    ]
    columns += [
        x.chunk(2, 1)[1].mean(-1),
        x.clamp(min=-0.5)[:, ::2].prod(1),
        x.std(1),
        x.cumsum(1)[:, 3],
        x.logsumexp(1),
    ]
    waves = [
        y.sin(),
        y.cos(),
        x.abs().log(),
        x**3,
        10**x,
        x.abs() ** 0.3,
        x.atan(),
        x.floor(),
        x.flip(1),
        y.repeat(1, 2),
    ]
    return torch.stack(columns, 1), torch.cat(waves, -1).view(x.size(0), -1)


def networks() -> None:
    line = nn.Linear
    activations = [
        nn.ELU(0.7),
        nn.SELU(),
        nn.CELU(2.0),
        nn.Softplus(2),
        nn.Mish(),
        nn.PReLU(5),
        nn.LeakyReLU(0.2),
        nn.Sigmoid(),
    ]
    activations += [
        nn.Hardtanh(),
        nn.Hardswish(),
        nn.Hardsigmoid(),
        nn.Softsign(),
        nn.GELU(),
        nn.GELU("tanh"),
        nn.SiLU(),
    ]
    activations += [nn.Softshrink(0.1), nn.Softmax(1), nn.LogSoftmax(-1)]
    norms = [
        nn.BatchNorm1d(5),
        line(5, 8),
        nn.LayerNorm(8),
        nn.GLU(),
        nn.Dropout(),
        line(4, 8),
        nn.GroupNorm(2, 8),
        line(8, 2),
    ]
    convolutions = [
        nn.Conv1d(2, 4, 3, padding=1),
        nn.ReLU(),
        nn.Conv1d(4, 2, 3, stride=2, dilation=2, groups=2),
        nn.Flatten(),
    ]
    attention = nn.TransformerEncoderLayer(4, 2, 4, batch_first=True)
    # Each has the exporters that write it (True for dynamo), and its batch (0 if that is open).
    cases = [
        (
            "activations",
            [False, True],
            0,
            Net(lambda x, *fs: torch.cat([f(3 * x) for f in fs], 1), *activations),
        ),
        ("indexing", [False, True], 0, Net(indexing, line(5, 3))),
        ("norms", [False], 1, nn.Sequential(*norms)),
        (
            "convolution",
            [False],
            7,
            nn.Sequential(line(5, 16), nn.Unflatten(1, (2, 8)), *convolutions),
        ),
        (
            "attention",
            [True],
            3,
            nn.Sequential(line(5, 12), nn.Unflatten(1, (3, 4)), attention, nn.Flatten()),
        ),
        (
            "double",
            [True],
            0,
            nn.Sequential(line(5, 9), nn.Tanh(), line(9, 4), nn.Sigmoid()).double(),
        ),
        (
            "residual",
            [True],
            1,
            Net(lambda x, a, b, c: c(a(x) + b(a(x).relu())), line(5, 9), line(9, 9), line(9, 2)),
        ),
    ]
    for name, exporters, batch, net in cases:
        x = torch.tensor(X[: batch or 2], dtype=next(net.parameters()).dtype)
        net(torch.tensor(X, dtype=x.dtype))  # moves batch norm's statistics
        for dynamo in exporters:
            shapes = {"dynamic_shapes": [{0: "n"}]} if dynamo else {"dynamic_axes": {"x": {0: "n"}}}
            own = name + "_dynamo" * (dynamo and len(exporters) > 1)
            options = {} if batch else shapes
            torch.onnx.export(
                net.eval(),
                (x,),
                f"{own}.onnx",
                dynamo=dynamo,
                input_names=["x"],
                external_data=False,
                **options,
            )
            save(own, onnx.load(f"{own}.onnx"))


def estimators() -> None:
    few = {"n_estimators": 2, "random_state": 0}
    scalers = [
        impute.SimpleImputer(),
        prep.PowerTransformer(),
        prep.RobustScaler(),
        decomposition.PCA(3),
        prep.Normalizer(),
    ]
    machines = [
        (kernel, svm.SVR(kernel=kernel, epsilon=1.5, coef0=0.5))
        for kernel in ("rbf", "poly", "sigmoid", "linear")
    ]
    boosters = [
        ("plain", ensemble.GradientBoostingRegressor(**few)),
        ("histogram", ensemble.HistGradientBoostingRegressor(max_iter=2)),
        ("ada", ensemble.AdaBoostRegressor(n_estimators=3, random_state=0)),
    ]
    cases = {
        "pipeline": make_pipeline(
            *scalers, prep.MinMaxScaler(), prep.PolynomialFeatures(), Ridge()
        ),
        "perceptron": MLPRegressor(hidden_layer_sizes=(9, 9), max_iter=5, random_state=0),
        "forest": ensemble.ExtraTreesRegressor(**few),
        "boosting": EachOutput(ensemble.VotingRegressor(boosters)),
        "machines": EachOutput(ensemble.VotingRegressor(machines)),
        "process": gaussian_process.GaussianProcessRegressor(optimizer=None),
        "neighbours": neighbors.KNeighborsRegressor(weights="distance"),
    }
    for name, estimator in cases.items():
        options = {"optim": "cdist"} if name == "neighbours" else None
        save(name, to_onnx(estimator.fit(X, Y), X[:1], options=options))

    # Two tanks exchange water at a rate k; the model gives the changes, roughly.
    frame = pd.DataFrame(
        rng.uniform([0, 1, 1], [0.2, 2, 3], size=(50, 3)).astype("f"), columns=["k", "b", "a"]
    )
    flow = frame.k * (frame.a - frame.b)
    changes = np.c_[-flow, flow] + rng.normal(0, 0.02, size=(50, 2))
    columns = compose.ColumnTransformer([("all", prep.StandardScaler(), list(frame))])
    tanks = make_pipeline(columns, prep.PolynomialFeatures(), Ridge()).fit(frame, changes)
    save("tanks", to_onnx(tanks, frame[:1]))
    onnx.save(to_onnx(svm.SVC().fit(X[:4], [0, 1, 0, 1]), X[:1]), "classifier.onnx")


networks()
estimators()

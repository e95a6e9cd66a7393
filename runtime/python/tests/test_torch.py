"""The PyTorch module."""

import pytest
import torch

import pclc
from pclc.torch import Projection

CURVED = """system curved
input r [1]
output x, y [1] +- 0.5
output z [1] >= 0 +- 10% + 0.1
output w [1] log +- 20%
unknown t [1] guess 1
law sphere: x^2 + y^2 + z^2 = r^2
law product: w * x = exp(y)
law root: t^3 = w
"""


def test_gradcheck() -> None:
    layer = Projection(pclc.compile(CURVED).projector())
    inputs = torch.tensor([[2.0], [1.5], [2.0]], dtype=torch.float64)
    rows = [[1.2, 1.1, 1.0, 2.2], [0.9, 0.3, 1.4, 1.6], [1.7, 0.9, -0.2, 1.5]]
    predicted = torch.tensor(rows, dtype=torch.float64, requires_grad=True)
    assert layer(inputs, predicted)[2, 2] == 0  # on its bound
    assert torch.autograd.gradcheck(lambda f: layer(inputs, f), (predicted,))


def test_a_failed_row_passes_no_gradient(mass: pclc.Projector) -> None:
    predicted = torch.tensor([[8.0, 7], [1, 1]], requires_grad=True)
    outputs = Projection(mass)(torch.tensor([[10.0], [-1]]), predicted)
    assert outputs.dtype == torch.float32
    (outputs[:, 0] ** 2).nansum().backward()
    torch.testing.assert_close(predicted.grad, 8 * torch.tensor([[0.2, -0.8], [0, 0]]))


def test_no_gradient_is_silently_dropped(mass: pclc.Projector) -> None:
    with pytest.raises(pclc.Error, match="detach"):
        Projection(mass)(torch.ones(1, 1, requires_grad=True), torch.ones(1, 2))


def test_training_through_the_projection(mass: pclc.Projector) -> None:
    torch.manual_seed(0)
    network, layer = torch.nn.Linear(1, 2), Projection(mass)
    torch.nn.init.constant_(network.weight, 0.5)
    torch.nn.init.zeros_(network.bias)
    feed = torch.linspace(1, 2, 16)[:, None]
    truth, optimiser = feed * torch.tensor([0.3, 0.7]), torch.optim.SGD(network.parameters(), 0.3)
    for _ in range(400):
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(layer(feed, network(feed)), truth).backward()
        optimiser.step()
    torch.testing.assert_close(layer(feed, network(feed)), truth, atol=2e-3, rtol=0)

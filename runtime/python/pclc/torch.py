"""Projection as a differentiable PyTorch module."""

from typing import Any

import numpy as np
import torch

from ._arrays import Floats
from ._errors import Error
from ._projector import Projector

__all__ = ["Projection"]


def _copy(tensor: torch.Tensor) -> Floats:
    return tensor.detach().to("cpu").to(torch.float64, copy=True).numpy()


class _Project(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, projector: Projector, inputs: Floats | None, predicted: torch.Tensor
    ) -> torch.Tensor:
        raw = _copy(predicted)
        outputs = projector.project(inputs, raw).outputs
        ctx.projector, ctx.rows = projector, (inputs, raw, outputs)
        return torch.tensor(outputs, dtype=predicted.dtype, device=predicted.device)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[None, None, torch.Tensor]:
        jacobian = ctx.projector.derivative(*ctx.rows)
        pulled = np.einsum("...i,...ij->...j", _copy(gradient), np.nan_to_num(jacobian))
        # A failed row must not spoil the batch, whatever its NaN did to the loss.
        pulled[np.isnan(jacobian).all(axis=(-2, -1))] = 0
        return None, None, torch.tensor(pulled, dtype=gradient.dtype, device=gradient.device)


class Projection(torch.nn.Module):
    """Moves predictions to the nearest lawful point, and passes gradients back to them.

    The work is done on the CPU in float64; results have the dtype and the device of the
    predictions. A row that fails is NaN. It passes back a gradient of zero, as does a row
    at which the projection has no derivative. There is no gradient by the inputs.
    """

    def __init__(self, projector: Projector) -> None:
        super().__init__()
        self.projector = projector

    def forward(self, inputs: torch.Tensor | None, predicted: torch.Tensor) -> torch.Tensor:
        """Projects rows, whose last axes are as for `Projector.project`."""
        if not predicted.is_floating_point():
            raise Error(f"predicted has the dtype {predicted.dtype}; it must be floating-point")
        if inputs is not None and inputs.requires_grad and torch.is_grad_enabled():
            raise Error("the projection has no gradient by its inputs; pass inputs.detach()")
        rows = None if inputs is None else _copy(inputs)
        outputs: torch.Tensor = _Project.apply(self.projector, rows, predicted)
        return outputs

    def extra_repr(self) -> str:
        return self.projector.system.name

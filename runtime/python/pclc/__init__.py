"""Make a model's predictions obey physical laws.

Start from `compile`, `load_laws` or `load_model`. The modules `pclc.sklearn` and
`pclc.torch` are imported separately, as each needs its library.
"""

from ._errors import Diagnostic, Error, ForkError, LawError
from ._laws import Laws, compile, load_laws
from ._metric import Metric
from ._model import Model, load_model
from ._projector import Projector, Result
from ._system import Variable

__all__ = [
    "Diagnostic",
    "Error",
    "ForkError",
    "LawError",
    "Laws",
    "Metric",
    "Model",
    "Projector",
    "Result",
    "Variable",
    "compile",
    "load_laws",
    "load_model",
]

"""Any scikit-learn regressor, made lawful."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MetaEstimatorMixin, RegressorMixin, clone
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ._arrays import Column, Floats, find_columns, has_names, rows_of
from ._errors import Error
from ._laws import Laws
from ._metric import Choices, Metric

__all__ = ["LawfulRegressor"]


def _predicts_many(estimator: Any) -> bool:
    while isinstance(estimator, Pipeline):
        estimator = estimator[-1]
    return bool(get_tags(estimator).target_tags.multi_output)


class LawfulRegressor(MetaEstimatorMixin, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Projects the predictions of a regressor onto laws.

    X must have the laws' inputs in physical units, so scalers belong inside `estimator`.
    Frames are matched by name, and X may then have other features too. Predictions have
    the order and the units of y. A row that cannot be made lawful is NaN, with a warning.

    estimator: any regressor. One that predicts a single target is fitted to each.
    system: the compiled laws.
    laws, without, params: as for `Laws.projector`.
    metric: as for `Laws.projector`. By default it is fitted to cross-validated predictions.
    cv: the folds for that, as a number or a splitter.
    """

    def __init__(
        self,
        estimator: Any,
        system: Laws,
        *,
        laws: str | Iterable[str] | None = None,
        without: str | Iterable[str] | None = None,
        params: Mapping[str, float] | None = None,
        metric: Metric | Mapping[str, float] | None = None,
        cv: Any = 5,
    ) -> None:
        self.estimator = estimator
        self.system = system
        self.laws = laws
        self.without = without
        self.params = params
        self.metric = metric
        self.cv = cv

    def fit(self, X: ArrayLike, y: ArrayLike, **fit_params: Any) -> Self:
        """Fits the regressor, which is given `fit_params`, and the metric."""
        validate_data(self, X, skip_check_array=True)
        inputs = rows_of(X, self.system.inputs, "X")
        truth = rows_of(y, self.system.predicted, "y")
        self._remember_layout(y)
        estimator, target = clone(self.estimator), truth
        if truth.shape[-1] == 1:
            target = truth.ravel()
        elif not _predicts_many(estimator):
            estimator = MultiOutputRegressor(estimator)
        choices = Choices(laws=self.laws, without=self.without, params=self.params)
        self.metric_ = self.metric
        if self.metric_ is None:
            cv = (
                KFold(self.cv, shuffle=True, random_state=0)
                if isinstance(self.cv, int)
                else self.cv
            )
            held_out = cross_val_predict(estimator, X, target, cv=cv, params=fit_params)
            try:
                self.metric_ = self.system.calibrate(inputs, held_out, truth, **choices)
            except Error as cause:
                cause.add_note("If a pipeline scales X first, move the scaler into the estimator.")
                raise
        choices["metric"] = self.metric_
        self.projector_ = self.system.projector(**choices)
        self.estimator_ = estimator.fit(X, target, **fit_params)
        return self

    def _remember_layout(self, y: Any) -> None:
        variables = self.system.predicted
        labels = list(y.columns) if has_names(y) else [v.name for v in variables]
        if len(labels) != len(variables):
            raise Error(f"y has {len(labels)} columns, but the laws predict {len(variables)}")
        found = {c.label: (j, c) for j, c in enumerate(find_columns(labels, variables)) if c}
        self._layout: list[tuple[int, Column]] = [found[label] for label in labels]
        self._flat = np.ndim(y) == 1

    def predict(self, X: ArrayLike) -> Floats:
        """Returns lawful predictions."""
        check_is_fitted(self, "estimator_")
        validate_data(self, X, skip_check_array=True, reset=False)
        result = self.projector_.project(X, self.estimator_.predict(X))
        if result.failed:
            first = result.status[~result.ok][0]
            message = f"{result.failed} of {result.ok.size} rows failed, and are NaN ({first})"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        columns = [(result.outputs[..., j] - c.offset) / c.scale for j, c in self._layout]
        return np.atleast_1d(columns[0]) if self._flat else np.column_stack(columns)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

"""The scikit-learn estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVR

import pclc
from pclc.sklearn import LawfulRegressor

FEED = np.random.default_rng(1).uniform(1, 10, (80, 1))
FLOWS = np.hstack([FEED**2 / (FEED + 10), 10 * FEED / (FEED + 10)])


@pytest.mark.parametrize(
    "estimator",
    [
        KNeighborsRegressor(),
        RandomForestRegressor(5, random_state=0),
        make_pipeline(StandardScaler(), SVR()),
    ],
)
def test_lawful_and_more_accurate(splitter: pclc.Laws, estimator: object) -> None:
    lawful = LawfulRegressor(estimator, splitter, laws="mass")
    pipeline = make_pipeline(FunctionTransformer(np.abs), lawful)
    unbound = LawfulRegressor(estimator, splitter, laws=[])
    scores = [cross_val_score(e, FEED, FLOWS, error_score="raise") for e in (pipeline, unbound)]
    assert 1 - scores[0].mean() < (1 - scores[1].mean()) / 2
    fitted = pickle.loads(pickle.dumps(pipeline.fit(FEED, FLOWS)))
    assert_allclose(fitted.predict([[2.5], [12]]).sum(axis=1), [2.5, 12])


def test_frames_keep_their_order_and_units(splitter: pclc.Laws) -> None:
    X = pd.DataFrame({"other": 0.0, "feed": FEED[:, 0]})
    y = pd.DataFrame({"bottom [g/s]": 1000 * FLOWS[:, 1], "top": FLOWS[:, 0]})
    lawful = LawfulRegressor(KNeighborsRegressor(), splitter, laws="mass")
    search = GridSearchCV(lawful, {"estimator__n_neighbors": [2, 30]}, cv=3).fit(X, y)
    assert search.best_params_ == {"estimator__n_neighbors": 2}
    assert_allclose(search.predict(X), y, rtol=0.05)
    with pytest.warns(RuntimeWarning, match="1 of 1 rows failed.*infeasible"):
        assert np.isnan(search.predict(X[:1].assign(feed=-1.0))).all()


def test_scaled_inputs_are_refused(splitter: pclc.Laws) -> None:
    lawful = LawfulRegressor(KNeighborsRegressor(), splitter, laws="mass")
    with pytest.raises(pclc.Error, match="move the scaler"):
        make_pipeline(StandardScaler(), lawful).fit(FEED, FLOWS)

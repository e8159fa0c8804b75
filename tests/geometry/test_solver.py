import numpy as np
import pytest
from numpy.testing import assert_allclose

from facelib.geometry.solver import Term, cauchy, huber, minimise, prior, squared, tukey

X = np.linspace(0, 2, 60)


def fit_curve(y, kernel, start=(1.5, 0.5)):
    def objective(parameters):
        height, rate = parameters
        curve = np.exp(rate * X)
        jacobian = np.stack([curve, height * X * curve], axis=1)[:, None]
        return [Term("data", (height * curve - y)[:, None], lambda: jacobian, kernel)]

    return minimise(objective, np.array(start), iterations=60, tolerance=1e-9)


def test_recovers_a_curve_with_ever_falling_energy():
    history = fit_curve(2 * np.exp(0.7 * X), squared, start=(0.1, 3))
    assert_allclose(history[-1].parameters, (2, 0.7), atol=1e-5)
    assert (np.diff([step.energy for step in history]) < 0).all()


@pytest.mark.parametrize(("kernel", "tolerance"), [(huber, 0.3), (cauchy, 0.02), (tukey, 1e-4)])
def test_robust_kernels_withstand_outliers_that_ruin_least_squares(kernel, tolerance):
    y = 2 * np.exp(0.7 * X) + 50 * (np.arange(60) % 6 == 0)
    assert abs(fit_curve(y, squared)[-1].parameters[0] - 2) > 5
    assert_allclose(fit_curve(y, kernel)[-1].parameters, (2, 0.7), atol=tolerance)


@pytest.mark.parametrize("kernel", [squared, huber, cauchy, tukey])
def test_a_kernels_weight_is_the_slope_of_its_cost(kernel):
    square = np.linspace(0.05, 20, 50)
    assert_allclose((kernel(square + 1e-7)[0] - kernel(square)[0]) / 1e-7, kernel(square)[1], atol=1e-5)


def test_two_springs_meet_at_their_weighted_mean():
    def objective(p):
        return [prior("soft", p, np.ones(1), 0), prior("stiff", p, np.full(1, 3.0), 10)]

    last = minimise(objective, np.zeros(1), tolerance=1e-9)[-1]
    assert last.parameters == pytest.approx(9)
    assert last.energies == pytest.approx({"soft": 81, "stiff": 9}, abs=1e-3)


def test_a_spring_of_whole_number_stiffness_pulls_by_fractions():
    curvature, gradient = prior("spring", np.array([0.4, 0.7]), np.array([0, 2])).normal_equations()
    assert curvature.tolist() == [[0, 0], [0, 4]]
    assert gradient.tolist() == [0, 2.8]

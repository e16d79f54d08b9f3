import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

from inquire_ros.bench.active import ascent
from inquire_ros.tasks.catalog import load_task
from inquire_ros.tasks.parameters import angle_between
from inquire_ros.tasks.task import unit


def test_the_gradient_is_that_of_equation_68():
    rng = np.random.default_rng(0)
    rows, shown, weights = rng.random((6, 3)) / 4, rng.random(3) / 4, unit([1.0, -2.0, 0.5])
    feedback = ascent.Feedback()
    feedback.add_comparison(rows[0], rows[1])
    feedback.add_verdict(shown, rows, good=True)
    feedback.add_verdict(rows[2], rows, good=True)
    feedback.add_verdict(rows[0], rows, good=False)
    terms = [
        (rows[:1], rows[:2]),
        (shown[None], np.vstack([shown, rows])),
        (rows[2:3], rows),
        (rows[1:], rows),
    ]

    def log_likelihood(w):
        return sum(logsumexp(20 * plus @ w) - logsumexp(20 * both @ w) for plus, both in terms)

    expected = approx_fprime(weights, log_likelihood)
    np.testing.assert_allclose(feedback.gradient(weights[None])[0], expected, atol=1e-4)


@pytest.mark.parametrize(("name", "step"), [("linear_system", 5e-3), ("pizza", 1e-3)])
@pytest.mark.parametrize("demonstrations", [0, 2])
def test_long_steps_end_where_the_papers_fixed_step_does(name, step, demonstrations, monkeypatch):
    task, rng = load_task(name), np.random.default_rng(0)
    truth, feedback = task.true_weights(rng), ascent.Feedback()
    for state in range(5):
        rows = task.candidates(state, 100, rng).features
        if state < demonstrations:
            feedback.add_verdict(rows[(rows @ truth).argmax()], rows, good=True)
        else:
            feedback.add_comparison(*sorted(rows[:2], key=lambda row: -row @ truth))
    starts = unit(rng.standard_normal((10, len(truth))))
    samples = ascent.climb(feedback, starts, step, ascent.SAMPLE_THRESHOLD)
    quick = ascent.converged_mean(feedback, samples, step)
    monkeypatch.setattr(ascent, "MOST_STEPS", 100_000)
    literal = ascent.climb(feedback, starts, step, ascent.ESTIMATE_THRESHOLD).mean(axis=0)
    assert angle_between(quick, literal) < 0.005

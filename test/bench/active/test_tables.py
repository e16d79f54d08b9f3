import pytest

from inquire_ros.bench.active.experiments import Run
from inquire_ros.bench.active.report import format_report
from inquire_ros.bench.active.tables import build_coverage, build_tables
from inquire_ros.bench.active.trial import Sizes, Step, Trial


def runs(experiment, agent, distances):
    """Runs of one query each, whose distance AUC is 0.5 more than the given distance."""
    return {
        Run(experiment, agent, Trial("pizza/static", seed, 0, sizes=Sizes(queries=1))): [
            Step(0, "", False, 0.0, 0.5, 0.5, 1.0),
            Step(1, "binary", False, 0.0, distance, 1.0, 0.25),
        ]
        for seed, distance in enumerate(distances)
    }


def test_intervals_and_tests_match_the_t_table():
    results = runs("paper", "inquire", [0.3, 0.5, 0.7]) | runs("paper", "default", [0.1, 0.2, 0.3])
    tables = build_tables(results)
    ours, copy = (tables["distance"].rows[agent] for agent in ("default", "inquire"))
    assert ours["mean"].mean == pytest.approx(0.7)
    assert ours["mean"].margin == pytest.approx(4.303 * 0.1 / 3**0.5, abs=1e-4)
    t = 0.3 / (0.1 / 3**0.5)
    assert ours["mean"].p == pytest.approx(1 - t / (2 + t**2) ** 0.5)  # two degrees of freedom
    assert copy["pizza/static"].published == 3.10
    assert copy["mean"].published is None, "one column's mean is not the paper's seven"
    text = format_report(tables.values(), [])
    assert "0.70 ± 0.25* " in text
    assert "1.00 ± 0.50 [3.10]" in text


def test_coverage_counts_the_runs_whose_distance_is_within_the_cap():
    [row] = build_coverage(runs("noise", "default", [0.1, 0.2, 0.24, 0.3]))
    assert (row.answers, row.runs, row.inside) == (1, 4, 3)
    assert row.interval == pytest.approx((0.3006, 0.9544), abs=1e-4)

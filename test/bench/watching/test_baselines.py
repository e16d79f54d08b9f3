import json

import numpy as np
import pytest

from inquire_ros.bench.watching import marked
from inquire_ros.bench.watching.gibbs import sample_path
from inquire_ros.bench.watching.methods import METHODS
from inquire_ros.cli.main import parse
from inquire_ros.watching.smoother import Chain, smooth


def test_sampled_paths_follow_the_exact_posterior():
    rng = np.random.default_rng(0)
    chain = Chain(rng.dirichlet([1] * 3, 3), rng.dirichlet([1] * 3), np.array([1, 0, 1, 0.3]))
    log_likelihood = rng.normal(size=(4, 3))
    drawn = np.eye(3)[[sample_path(chain, log_likelihood, rng) for _ in range(4000)]]
    np.testing.assert_allclose(drawn.mean(axis=0), smooth(chain, log_likelihood)[0], atol=0.03)


def test_the_command_scores_every_method_and_draws_the_plots(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(marked, "TRAJECTORIES", (10,))
    monkeypatch.setattr(marked, "CONFOUNDERS", (0, 9))
    args = parse(["bench", "watching", "--quick", "--seeds", "1", "--out", str(tmp_path), "--json"])
    args.run(args)
    tables = json.loads(capsys.readouterr().out)

    assert len(tables["baselines"]) == 2 * 2 * len(METHODS)
    for row in tables["baselines"]:
        if not row["confounders"]:
            assert (row["mean ILE"] < 1) == (row["method"] != "flat priors")
    assert [row["right corner"] for row in tables["corner"]] == [1, 1]
    assert {path.name for path in tmp_path.glob("*.png")} == {
        "watching-ile.png",
        "watching-time.png",
    }


def test_an_unknown_experiment_lists_the_choices():
    args = parse(["bench", "watching", "everything"])
    with pytest.raises(ValueError, match="choose from baselines"):
        args.run(args)

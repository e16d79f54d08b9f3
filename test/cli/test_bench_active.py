import csv
import json

import pytest

from inquire_ros.bench.active.agents import AGENTS
from inquire_ros.cli.main import parse

FEW = ["--agents", "inquire", "random", "--experiments", "paper", "--columns", "pizza/static"]


@pytest.fixture
def bench(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def call(*words, out="out"):
        args = parse(["bench", "active", "--quick", "--json", "--out", str(tmp_path / out), *words])
        args.run(args)
        return json.loads(capsys.readouterr().out)

    return call


def test_every_agent_and_experiment_reaches_the_tables_plots_and_csv(bench, tmp_path):
    result = bench("--jobs", "1", "--runs", "1", "--columns", "pizza/changing")
    assert set(result["tables"]["cost"]["rows"]) == set(AGENTS)
    assert {row["experiment"] for row in result["coverage"]} == {"new_rewards", "noise"}
    plots = {path.stem for path in (tmp_path / "out").glob("*.png")}
    assert plots == {"distance", "performance", "cost", "mistakes", "kinds"}
    with (tmp_path / "out/raw.csv").open() as file:
        rows = [r for r in csv.DictReader(file) if r["experiment"] + r["agent"] == "paperinquire"]
    cell = result["tables"]["distance"]["rows"]["inquire"]["pizza/changing"]
    assert cell["mean"] == pytest.approx(sum(float(row["distance"]) for row in rows))
    assert f"{cell['mean']:.2f} [2.85]" in (tmp_path / "out/tables.md").read_text("utf-8")


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr("inquire_ros.bench.active.plots.draw_plots", lambda *_: None)


def test_an_interrupted_benchmark_repeats_only_what_is_missing(bench, tmp_path, no_plots):
    whole = bench("--jobs", "1", *FEW)
    lost, *kept = (tmp_path / "out/runs").rglob("*.json")
    lost.unlink()
    written = [path.stat().st_mtime_ns for path in kept]
    assert bench("--jobs", "1", *FEW) == whole
    assert [path.stat().st_mtime_ns for path in kept] == written
    lost.write_text("[{")
    with pytest.raises(ValueError, match="damaged"):
        bench("--jobs", "1", *FEW)


def test_two_processes_give_what_one_does(bench, no_plots):
    assert bench("--jobs", "2", *FEW, out="two") == bench("--jobs", "1", *FEW)


def test_a_dask_cluster_gives_what_one_process_does(bench, no_plots):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        there = bench("--dask", cluster.scheduler_address, *FEW, out="dask")
        assert cluster.scheduler.n_tasks == 4
    assert there == bench("--jobs", "1", *FEW)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--runs", "0"], "--runs must be at least 1"),
        (["--agents", "random", "--experiments", "noise"], "None of those agents"),
    ],
)
def test_an_empty_plan_is_refused(bench, tmp_path, words, cause):
    with pytest.raises(ValueError, match=cause):
        bench(*words)
    assert not (tmp_path / "out").exists()

"""Turns a scenario and its settings into nodes to start, a journal and a place on the network."""

import errno
import hashlib
import os
import re
import socket
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml

from inquire_ros.nodes.start import loopback_only, new_run_id
from inquire_ros.paths import config_path
from inquire_ros.runs.journal_choice import lasting_journal
from inquire_ros.runs.scenarios import SCENARIOS


@dataclass(frozen=True)
class Plan:
    nodes: Mapping[str, Mapping[str, Any]]
    namespace: str
    params_files: tuple[str, ...]
    remappings: Mapping[str, str]
    environment: Mapping[str, str]
    remarks: tuple[str, ...]


@contextmanager
def planned(scenario: str, texts: Mapping[str, str], json: bool = False) -> Iterator[Plan]:
    """The plan of a run, which holds its namespace and its scratch folder until the block ends."""
    chosen = SCENARIOS[scenario]
    given = SimpleNamespace(
        **{s.name: s.read(texts.get(s.name, s.default)) for s in chosen.settings}
    )
    cast = chosen.cast(given)
    namespace = _namespace(given.namespace)
    params_files = (str(config_path("nodes.yaml")), *_params_file(given.params_file))
    remappings = dict(cast.remappings)
    if cast.has_clock and namespace != "/":
        remappings["/clock"] = f"{namespace}/clock"
    open_network = not cast.simulated if given.network is None else given.network

    with _claim(namespace), tempfile.TemporaryDirectory(prefix="inquire_ros-") as scratch:
        run_id = new_run_id()
        journal, remarks = lasting_journal(given, cast, run_id)
        shared: dict[str, dict[str, Any]] = {
            "belief_update": {
                "task": cast.task,
                "run_id": run_id,
                "seed": given.seed,
                "learn": given.learn,
                "journal": journal or f"{scratch}/journal.jsonl",
                "simulated": cast.simulates_evidence,
            },
            "query_generator": {"seed": given.seed},
            # A restarted console finds its port and token here, so an open page keeps working.
            "console": {"address_file": f"{scratch}/console.json", "learn": given.learn},
            "conductor": {
                "task": cast.task,
                "seed": given.seed,
                "json": json,
                "recorded": bool(given.record),
            },
        }
        everyone = {**cast.nodes, **({"recorder": {"path": given.record}} if given.record else {})}
        sim_time = cast.has_clock if given.use_sim_time is None else given.use_sim_time
        nodes = {
            name: {
                key: value
                for key, value in {**own, **shared.get(name, {}), "use_sim_time": sim_time}.items()
                if value is not None and value != ""
            }
            for name, own in everyone.items()
        }
        if journal:
            remarks.append(f"Journal: {journal}")
        environment = {} if open_network else loopback_only()
        yield Plan(nodes, namespace, params_files, remappings, environment, tuple(remarks))


def _namespace(text: str) -> str:
    if not re.fullmatch(r"/?([A-Za-z_]\w*(/[A-Za-z_]\w*)*/?)?", text, re.ASCII):
        raise ValueError(f"The namespace {text!r} must be letters, digits and _, between slashes.")
    return "/" + text.strip("/")


def _params_file(text: str) -> tuple[str, ...]:
    """Checked here, because every node would fail on it with a message of its own."""
    if not text:
        return ()
    path = Path(text).expanduser().absolute()
    try:
        content = path.read_bytes()
        nodes = yaml.safe_load(content)
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML: {error}") from None
    if not isinstance(nodes, dict) or b"ros__parameters" not in content:
        raise ValueError(f"{path} is no parameter file: it has no ros__parameters under a node.")
    return (str(path),)


@contextmanager
def _claim(namespace: str) -> Iterator[None]:
    """Two runs on the same topics would learn from each other, and steer each other's arm."""
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    if not domain.isdecimal() or int(domain) > 232:
        raise ValueError(f"ROS_DOMAIN_ID must be a number from 0 to 232, not {domain!r}.")
    name = hashlib.sha256(f"{int(domain)}{namespace}".encode()).hexdigest()
    with socket.socket(socket.AF_UNIX) as claim:
        try:
            # An abstract name is shared by all users of a machine, and goes when its process does.
            claim.bind(f"\0inquire_ros-{name}")
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise ValueError(
                f"Another run is using the namespace {namespace} on ROS domain {domain}. "
                "Stop it, or give this one another namespace or ROS_DOMAIN_ID."
            ) from None
        yield

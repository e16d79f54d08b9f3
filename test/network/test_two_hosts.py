"""Two hosts, made of network namespaces joined by a veth pair. Each script runs on the second."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")


def ip(*words):
    return subprocess.run(["ip", *words], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def on_two_hosts(tmp_path):
    hosts = [f"inquire-{uuid.uuid4().hex[:8]}" for _ in range(2)]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", hosts[0]]).returncode:
        pytest.skip("making network namespaces takes iproute2 and root")

    def on(host):
        """Each host has shared memory of its own, as real ones do."""
        memory = Path(shared_memory.name, host)
        memory.mkdir()
        script = 'mount --bind "$0" /dev/shm && exec "$@"'
        return ["ip", "netns", "exec", host, "sh", "-c", script, str(memory)]

    def run(name):
        script = [sys.executable, Path(__file__).with_name("scripts.py"), name, tmp_path]
        environment = {**os.environ, "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
        return subprocess.run([*on(hosts[1]), *script, *on(hosts[0])], env=environment).returncode

    shared_memory = tempfile.TemporaryDirectory()
    try:
        ip("netns", "add", hosts[1])
        ip("-n", hosts[0], "link", "add", "wire", "type", "veth", "peer", "wire", "netns", hosts[1])
        for number, host in enumerate(hosts, start=1):
            ip("-n", host, "address", "add", f"10.77.0.{number}/24", "dev", "wire")
            ip("-n", host, "link", "set", "lo", "up")
            ip("-n", host, "link", "set", "wire", "up")
        # The link takes up to a second to come up, and DDS looks for interfaces only once.
        while not all("state UP" in ip("-n", host, "link", "show", "wire") for host in hosts):
            time.sleep(0.05)
        yield run
    finally:
        for host in hosts:
            pids = subprocess.run(["ip", "netns", "pids", host], capture_output=True, text=True)
            for pid in pids.stdout.split():
                with suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
            subprocess.run(["ip", "netns", "delete", host])
        shared_memory.cleanup()


def test_a_simulated_run_is_invisible_to_another_host_unless_asked(on_two_hosts):
    assert on_two_hosts("visibility") == 0


def test_learning_resumes_after_a_partition_and_a_real_arm_stays_held(on_two_hosts):
    assert on_two_hosts("partition") == 0

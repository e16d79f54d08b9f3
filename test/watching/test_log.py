import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inquire_ros.watching.gridworld import gridworld_model
from inquire_ros.watching.log import MAX_LINE_LENGTH, log_line, read_log
from inquire_ros.watching.observations import Observation, ObservedFrame
from inquire_ros.watching.watcher import Watcher

LINE = '{"stamp": 1.5, "episode": 0, "observations": [{"symbol": 3, "eta": [0.75, 0.25]}]}'
FRAME = ObservedFrame(1.5, (Observation(3, (0.75, 0.25)),), 0)
seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
pixels = st.none() | st.floats(0, 1e6)
etas = st.lists(st.floats(0.01, 1), min_size=1, max_size=5).map(
    lambda p: tuple(x / sum(p) for x in p)
)
observations = st.builds(Observation, st.integers(0, 21), etas, pixels, pixels, pixels)
frames = st.builds(
    ObservedFrame,
    st.floats(-1e10, 1e10),
    st.lists(observations, max_size=4).map(tuple),
    st.none() | st.integers(0, 10**6),
)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


def read(tmp_path, content):
    path = tmp_path / "log.jsonl"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_log(path, gridworld_model().checker()))


@seeded
@given(written=st.lists(frames, max_size=4), ending=st.sampled_from(["\n", "\r\n", "\n \n"]))
def test_what_is_written_is_read_back(tmp_path, written, ending):
    path = tmp_path / "log.jsonl"
    path.write_bytes(ending.join(map(log_line, written)).encode())
    assert list(read_log(path)) == written


@seeded
@given(
    key=st.sampled_from(["stamp", "episode", "observations", "symbol", "eta", "x"]), value=anything
)
def test_any_value_is_either_learned_from_or_refused_by_line(tmp_path, key, value):
    record = json.loads(LINE)
    (record if key in record else record["observations"][0])[key] = value
    try:
        accepted = read(tmp_path, f"{LINE}\n{json.dumps(record)}\n")
    except ValueError as error:
        assert "line 2: " in str(error)
        return
    watcher = Watcher(gridworld_model())
    for frame in accepted:
        watcher.add(frame)
    assert (watcher.fit().counts >= 0).all()


@seeded
@given(at=st.integers(0, len(LINE)), junk=st.binary(max_size=4), cut=st.integers(0, 5))
def test_damaged_bytes_spare_the_other_lines_or_are_refused(tmp_path, at, junk, cut):
    line = LINE.encode()
    try:
        assert read(tmp_path, line + b"\n" + line[:at] + junk + line[at + cut :])[0] == FRAME
    except ValueError as error:
        assert "log.jsonl, line " in str(error) and "line 1:" not in str(error)


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{LINE}\r\n{LINE}\r\n",
        f"\ufeff{LINE}\n\ufeff{LINE}\n",
        f"\n\n  {LINE} \n\t\n{LINE}",
        f"{LINE}\r{LINE}\r",
        f"{LINE},\n{LINE},\n",
        f"\x1e{LINE}\n\x1e{LINE}\n",
        f"{LINE.upper()}\n{LINE.title()}\n",
        f"{LINE}\n" + LINE.replace("3,", '3.0, "x": null, "note": "mine",'),
    ],
)
def test_everyday_forms_give_the_same_frames(tmp_path, content):
    assert read(tmp_path, content) == [FRAME, FRAME]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1.5", "NaN", "stamp must be a finite time"),
        ("1.5", '"noon"', "stamp must be a number"),
        ('"stamp"', '"time"', 'needs "stamp"'),
        ('"episode": 0', '"episode": 0.5', "episode must be a whole number"),
        ("3,", "4,", "symbol 4 is unknown"),
        ("3,", "-1,", "symbol -1 is unknown"),
        ("3,", "true,", "symbol must be a whole number"),
        ("3,", '3, "area": Infinity,', "area must be finite"),
        ("0.75", "NaN", "no distribution"),
        ("0.75", "0.5", "no distribution"),
        ("0.75, 0.25", "1.25, -0.25", "no distribution"),
        ("0.75, 0.25", "", "no distribution"),
        ("0.25", "0.25, 0", "eta has 3 entries and needs 2"),
        ("}]}", "", "not JSON"),
        pytest.param("1.5", "[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("1.5", " " * MAX_LINE_LENGTH + "1.5", "over the limit", id="long"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(tmp_path, old, new, cause):
    with pytest.raises(ValueError, match=f"log.jsonl, line 3: .*{cause}"):
        read(tmp_path, f"{LINE}\n\n{LINE.replace(old, new)}\n")


def test_other_encodings_are_refused(tmp_path):
    with pytest.raises(ValueError, match="line 1: it is not UTF-8"):
        read(tmp_path, LINE.encode("utf-16"))

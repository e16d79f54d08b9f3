from dataclasses import replace

import pytest

from inquire_ros.vision.calibration import (
    Calibration,
    Colour,
    dump_calibration,
    load_calibration,
    parse_calibration,
    require_regions,
    save_calibration,
    with_regions,
)

TEXT = """regions:
  conveyor: [0.0, 0.5, 0.4, 1.0]
  inspection: [0.4, 0.0, 0.6, 0.5]
  bin: [0.8, 0.5, 1.0, 1.0]
onion_colour:
  hue: [5, 50]
dark_share: 0.05
"""
CELL = Calibration(
    regions={
        "conveyor": (0, 0.5, 0.4, 1),
        "inspection": (0.4, 0, 0.6, 0.5),
        "bin": (0.8, 0.5, 1, 1),
    },
    onion_colour=replace(Calibration().onion_colour, hue=(5, 50)),
    dark_share=0.05,
)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n\r\n").encode(),
        TEXT.upper().encode(),
        TEXT.replace(",", ";").encode(),
        TEXT.replace("[", "").replace("]", "").encode(),
        TEXT.replace("onion_colour", "onion-color").replace("0.05", "5e-2").encode(),
        f"---\n# Línea 3\n{TEXT}alpha:\n".encode(),
    ],
)
def test_everyday_forms_give_the_same_calibration(tmp_path, content):
    (tmp_path / "cell.yaml").write_bytes(content)
    assert load_calibration(tmp_path / "cell.yaml") == CELL


def test_what_is_saved_is_read_back(tmp_path):
    red = Colour((340, 20), (0.5, 1), (0.2, 0.9))
    calibration = replace(CELL, gripper_colour=red, alpha={"good": [90, 10]})
    save_calibration(calibration, tmp_path / "cell.yaml")
    assert load_calibration(tmp_path / "cell.yaml") == calibration
    assert [file.name for file in tmp_path.iterdir()] == ["cell.yaml"]
    assert parse_calibration(dump_calibration(Calibration())) == parse_calibration("")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (TEXT.replace("regions", "region"), "unknown key region;"),
        (TEXT.replace("bin:", "trash:"), "regions.trash"),
        (TEXT.replace("  bin:", "  #"), "regions.bin is missing"),
        (TEXT.replace("0.8, 0.5, 1.0, 1.0", "500, 240, 640, 480"), "regions.bin takes numbers"),
        (TEXT.replace("0.8, 0.5, 1.0", "0.8, 0.5, 0.2"), "regions.bin is empty"),
        (TEXT.replace("0.8, 0.5, 1.0", "0.0, 0.5, 0.4"), "bin is the same box as regions.conveyor"),
        (TEXT.replace("0.8, 0.5,", "0,8; 0,5;"), "regions.bin takes numbers"),
        (TEXT.replace("0.8, ", ""), "regions.bin must be 4 numbers"),
        (TEXT.replace("0.8", ".nan"), "regions.bin"),
        (TEXT.replace("0.05", "12"), "dark_share"),
        (TEXT.replace("0.05", "yes"), "dark_share"),
        (TEXT + "Dark_Share: 0.2", "Dark_Share is given a second time on line 8"),
        (TEXT + "gripper_colour: blue", "gripper_colour must hold"),
        (TEXT + "gripper_colour: {value: [1, 0]}", "gripper_colour.value"),
        (TEXT + "alpha: {bin: [1, 2]}", "alpha.bin"),
        (TEXT + "alpha: {good: [1, 9], blemished: [9, 1]}", "alpha.blemished"),
        (TEXT + "alpha: [1]", "alpha must hold"),
        (TEXT.replace("  inspection", "\tinspection"), "line 3"),
        (b"\xff\xd8\xff\xe0", "not a YAML text file"),
        ("#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=lambda value: repr(value[-25:]),
)
def test_a_wrong_file_names_the_key(text, named):
    with pytest.raises(ValueError, match=named):
        parse_calibration(text)


def test_regions_are_never_guessed():
    with pytest.raises(ValueError, match="inquire calibrate"):
        require_regions(Calibration())


def test_moving_a_region_drops_the_learned_alpha():
    learned = replace(CELL, alpha={"good": [90, 10]})
    assert with_regions(learned, dict(CELL.regions)).alpha
    assert with_regions(learned, {**CELL.regions, "bin": (0, 0, 0.2, 0.2)}).alpha is None

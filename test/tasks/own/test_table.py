import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inquire_ros.tasks.own import load_own_task

CLEAN = "label,width_mm,seconds\nPinch,1200.5,1.25\nWrap,-78,3\nScoop é,95,0.5\n"
VALUES = [[1200.5, 1.25], [-78, 3], [95, 0.5]]
FORMS = {
    "clean": CLEAN,
    "byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1200.5,1.25", '"1200,5","1,25"').replace(
        "0.5", '"0,5"'
    ),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Grasps,,\nExported,today,\n\n" + CLEAN,
    "letter case and spaces": CLEAN.replace("label", "LABEL ").replace(",", ", "),
    "formatted": CLEAN.replace("1200.5", '"1,200.50"')
    .replace("-", "\u2212")
    .replace("0.5\n", "50%"),
    "total": CLEAN + "Total,1217.5,4.75\n",
    "row numbers": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
}


def load(folder, text):
    path = folder / "grasps.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_own_task(str(path))


@pytest.mark.parametrize("form", FORMS)
def test_everyday_forms_give_the_same_task(tmp_path, form):
    task = load(tmp_path, FORMS[form])
    assert task.feature_names == ("width_mm", "seconds")
    assert task.rows.labels == ("Pinch", "Wrap", "Scoop é")
    assert task.rows.features.tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("-78", "n/a"), r"row 3, column 'width_mm': 'n/a' is not a number"),
        ("\n" + CLEAN.replace("-78", ""), r"row 4, column 'width_mm': the cell is empty"),
        (CLEAN.replace(",3\n", "\n"), r"row 3, column 'seconds': the cell is empty"),
        (CLEAN.replace("-78", "NaN"), r"row 3, column 'width_mm'"),
        (CLEAN.replace("-78", "1e999"), r"row 3, column 'width_mm'.*too large"),
        (CLEAN.replace("-78", '"7,8"'), r"row 3, column 'width_mm'"),
        (CLEAN.replace("-78", "7,8"), r"row 3, column 4: the row has more cells"),
        ("a;b\n1,234;2\n3;4\n", r"row 2, column 'a'.*decimal mark or a thousands mark"),
        (CLEAN.replace("seconds", "Width_mm"), r"row 1, column 3: two columns"),
        ("a,image\n1,gone.png\n2,\n", r"row 2, column 'image': there is no file"),
        ("a,image\n1,grasps.csv\n2,\n", r"row 2, column 'image'.*must end in"),
        ("1,2\n3,4\n5,6\n", "must name the columns"),
        ("Pinch,2\nWrap,4\nScoop,6\n", "must name the columns"),
        ("label\nPinch\nWrap\n", "columns of numbers"),
        ("a,b\n1,2\n", "2 to 100,000 rows"),
        ("a\n" + "1\n" * 100_001, "2 to 100,000 rows"),
        ("", "is empty"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_the_place_and_the_cause(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, text)


def test_a_column_of_remarks_is_left_out_with_a_warning(tmp_path, caplog):
    task = load(tmp_path, "a,Remarks\n1,checked\n2,\n")
    assert task.feature_names == ("a",)
    assert "'Remarks' is text" in caplog.text


def test_images_are_found_beside_the_file(tmp_path):
    (tmp_path / "shots").mkdir()
    (tmp_path / "shots" / "a.PNG").touch()
    task = load(tmp_path, "Image,a\nshots\\a.PNG,1\n,2\n")
    assert [task.picture(0, row) for row in (0, 1)] == [tmp_path / "shots" / "a.PNG", None]


@settings(
    derandomize=True, max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 2), min_size=1, max_size=5),
    st.sampled_from([",.", ";,", ";.", "\t,", "\t."]),
)
def test_any_numbers_come_back_exactly(tmp_path, rows, marks):
    separator, decimal = marks
    rows = [(0.5, 0.25), *rows]
    lines = [separator.join(repr(v).replace(".", decimal) for v in row) for row in rows]
    task = load(tmp_path, "\n".join([f"a{separator}b", *lines]))
    np.testing.assert_array_equal(task.rows.features, rows)

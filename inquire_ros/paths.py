"""Where the package's own configuration files are."""

from pathlib import Path


def config_path(*parts: str) -> Path:
    """A file under `config/`: beside the source in a checkout, or under an installed `share`."""
    for parent in Path(__file__).absolute().parents:
        for folder in (parent / "config", parent / "share" / "inquire_ros" / "config"):
            if (folder / "nodes.yaml").is_file():
                return folder.joinpath(*parts)
    raise FileNotFoundError(
        "The config folder of inquire_ros is missing: install the package again."
    )

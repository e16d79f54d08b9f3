"""The .msg text of a generated message class, which a bag carries so that any tool can read it."""

import importlib
import re
from typing import Any

from inquire_ros.vision.bags.writer import Channel

_MSG_NAMES = {"boolean": "bool", "octet": "byte", "float": "float32", "double": "float64"}


def channel_of(message_type: Any, topic: str, latched: bool = False) -> Channel:
    """A bag's entry for a topic of this type."""
    package = message_type.__module__.split(".")[0]
    texts: dict[str, str] = {}
    _collect(f"{package}/{message_type.__name__}", texts)
    (_, own), *used = texts.items()
    definition = own + "".join(f"{'=' * 80}\nMSG: {name}\n{text}" for name, text in used)
    return Channel(topic, f"{package}/msg/{message_type.__name__}", definition, latched)


def _collect(name: str, texts: dict[str, str]) -> None:
    package, short_name = name.split("/")
    message_type = getattr(importlib.import_module(f"{package}.msg"), short_name)
    texts[name] = ""
    for field, idl in message_type.get_fields_and_field_types().items():
        spelling = re.sub(r"^sequence<([^,]+)>$", r"\1[]", idl)
        element, bracket, size = spelling.partition("[")
        texts[name] += f"{_MSG_NAMES.get(element, element)}{bracket}{size} {field}\n"
        if "/" in element and element not in texts:
            _collect(element, texts)

"""What has been learned, in words and numbers, and whether more answers are worth giving."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from inquire_ros.console.link import Knowledge
from inquire_ros.console.scenes import Places, Scene, Setting
from inquire_ros.learning.belief import ENOUGH_REGRET

# Choosing blindly loses about half of the range of rewards.
_BLIND_REGRET = 0.5
# Enough to judge by, where each sample must score thousands of candidates.
_SAMPLES = 200


def findings(knowledge: Knowledge, scene: Scene, settings: Sequence[Setting]) -> dict[str, Any]:
    """Judge the belief in `settings`: all of a task's fixed contexts, or recent states."""
    belief = knowledge.belief
    # The sorter moves only on a settled rule, so nothing less is enough where places are chosen.
    exact = isinstance(scene, Places)
    if not settings or not (knowledge.answers or (exact and belief.revision)):
        return {"blank": True, "enough": False}
    weights = belief.weights
    if not exact:
        stride = max(1, len(belief.particles) // _SAMPLES)
        belief = replace(belief, particles=belief.particles[::stride])
    contexts = {str(i): setting.candidates.features for i, setting in enumerate(settings)}
    unknown = belief.unknown(contexts)
    enough = not unknown if exact else belief.enough(contexts)
    regrets = [belief.regret({name: rows}) for name, rows in contexts.items()]
    shrunk = np.log(np.clip(regrets, ENOUGH_REGRET, _BLIND_REGRET) / _BLIND_REGRET)
    progress = shrunk.mean() / np.log(ENOUGH_REGRET / _BLIND_REGRET)
    guesses = [
        {
            "backdrop": scene.backdrop(setting),
            "view": scene.view_row(setting, int((contexts[str(i)] @ weights).argmax())),
            "sure": str(i) not in unknown,
        }
        for i, setting in enumerate(settings if exact else settings[:1])
    ]
    return {
        "blank": False,
        "enough": enough,
        "progress": 1.0 if enough else min(0.95, float(progress)),
        "scene": scene.name,
        "guesses": guesses,
        "likes": [] if exact else _likes(knowledge, scene, settings[-1]),
    }


def _likes(knowledge: Knowledge, scene: Scene, setting: Setting) -> list[dict[str, Any]]:
    """Each weight times its feature's spread, so that millimetres compare with seconds."""
    pulls = knowledge.belief.samples * setting.candidates.features.std(axis=0)
    pulls /= np.maximum(np.linalg.norm(pulls, axis=1, keepdims=True), np.finfo(float).tiny)
    likes = []
    quantiles = np.quantile(pulls, [0.05, 0.5, 0.95], axis=0).T
    for name, (lower, value, upper) in zip(knowledge.feature_names, quantiles, strict=True):
        plain = name.replace("_", " ")
        more, less = scene.phrases.get(name, (f"Higher {plain}", f"Lower {plain}"))
        if value < 0:
            more, lower, value, upper = less, -upper, -value, -lower
        likes.append(
            {
                "text": more,
                "verdict": _verdict(lower, value, upper),
                "sure": bool(lower > 0),
                "lower": lower,
                "value": value,
                "upper": upper,
            }
        )
    return sorted(likes, key=lambda like: (not like["sure"], -like["value"]))


def _verdict(lower: float, value: float, upper: float) -> str:
    if max(upper, -lower) < 0.2:
        return "hardly matters"
    if lower <= 0:
        return "not sure yet"
    return "matters a lot" if value > 0.55 else "matters" if value > 0.25 else "matters a little"

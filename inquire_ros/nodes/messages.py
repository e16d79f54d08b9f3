"""Conversion between messages and the core's own types."""

import array
import math
from collections.abc import Sequence

import numpy as np
from builtin_interfaces.msg import Time
from numpy.typing import ArrayLike, NDArray

import inquire_ros.msg as msg
from inquire_ros.learning import Answer, Belief, Query
from inquire_ros.watching.observations import Observation, ObservedFrame


def seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def stamp_of(time_s: float) -> Time:
    sec, nanosec = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def doubles(values: ArrayLike) -> "array.array[float]":
    """A message takes this form as it is, and checks a list number by number."""
    return array.array("d", np.asarray(values, dtype=np.float64).tobytes())


def observations_to_message(
    frame: ObservedFrame, width: int = 0, height: int = 0
) -> msg.Observations:
    message = msg.Observations(width=width, height=height)
    message.header.stamp = stamp_of(frame.stamp)
    message.episode = -1 if frame.episode is None else frame.episode
    for seen in frame.observations:
        x, y, area = (math.nan if v is None else float(v) for v in (seen.x, seen.y, seen.area))
        message.observations.append(
            msg.Observation(symbol=int(seen.symbol), eta=doubles(seen.eta), x=x, y=y, area=area)
        )
    return message


def observations_from_message(message: msg.Observations) -> ObservedFrame:
    observations = tuple(
        Observation(
            seen.symbol,
            tuple(seen.eta),
            *(None if math.isnan(v) else v for v in (seen.x, seen.y, seen.area)),
        )
        for seen in message.observations
    )
    episode = None if message.episode < 0 else message.episode
    return ObservedFrame(seconds(message.header.stamp), observations, episode)


def candidates_to_message(
    context: str, features: ArrayLike, labels: Sequence[str]
) -> msg.Candidates:
    return msg.Candidates(
        context=context,
        n_features=np.shape(features)[1],
        features=doubles(features),
        labels=list(labels),
    )


def features_from_message(message: msg.Candidates) -> NDArray[np.float64]:
    if not message.n_features or len(message.features) % message.n_features:
        raise ValueError(
            f"The candidates hold {len(message.features)} numbers, "
            f"which do not make rows of n_features = {message.n_features}."
        )
    return np.array(message.features, dtype=np.float64).reshape(-1, message.n_features)


def query_to_message(query: Query) -> msg.Query:
    return msg.Query(
        id=query.id,
        kind=query.kind,
        candidates=candidates_to_message(query.context, query.features, query.labels),
        options=[int(row) for row in query.options],
        gain=float(query.gain),
        revision=query.revision,
        origin=query.origin,
    )


def query_from_message(message: msg.Query) -> Query:
    return Query(
        id=message.id,
        kind=message.kind,
        options=np.array(message.options, dtype=np.intp),
        gain=message.gain,
        context=message.candidates.context,
        features=features_from_message(message.candidates),
        revision=message.revision,
        labels=tuple(message.candidates.labels),
        origin=message.origin,
    )


def feedback_to_message(query: Query, answer: Answer) -> msg.Feedback:
    message = msg.Feedback(query_id=query.id)
    if answer is None:
        message.passed = True
    elif query.kind == "preference":
        message.choice = int(answer)
    elif query.kind == "binary":
        message.verdict = int(answer)
    else:
        message.features = doubles(answer)
    return message


def answer_from_message(message: msg.Feedback) -> Answer:
    """The one answer that is filled in. The ledger checks it against the query's kind."""
    if message.verdict not in (message.UNSET, message.BAD, message.GOOD):
        raise ValueError(f"The verdict is {message.verdict}. It must be BAD (0) or GOOD (1).")
    answers: list[Answer] = []
    if message.passed:
        answers.append(None)
    if message.choice != -1:
        answers.append(int(message.choice))
    if message.verdict != message.UNSET:
        answers.append(message.verdict == message.GOOD)
    if len(message.features):
        answers.append(np.array(message.features, dtype=np.float64))
    if len(answers) != 1:
        raise ValueError("Feedback must set exactly one of passed, choice, verdict and features.")
    return answers[0]


def belief_to_message(belief: Belief) -> msg.Belief:
    """The fields that the belief itself gives. `belief_update` fills in the rest."""
    return msg.Belief(
        revision=belief.revision,
        weights=doubles(belief.weights),
        particle_size=belief.particles.shape[1],
        particles=doubles(belief.particles),
        scale=doubles(belief.scale),
        passed=list(belief.passed),
    )


def belief_from_message(message: msg.Belief) -> Belief:
    return Belief(
        particles=np.array(message.particles, dtype=np.float64).reshape(-1, message.particle_size),
        scale=np.array(message.scale, dtype=np.float64),
        n_features=len(message.weights),
        revision=message.revision,
        passed=tuple(message.passed),
    )


def rule_from_message(message: msg.Belief) -> dict[str, object]:
    """What `learning.rule_summary` gave `belief_update`."""
    names = message.feature_names
    return {
        "weights": dict(zip(names, message.weights, strict=True)),
        "intervals": {n: [message.lower[i], message.upper[i]] for i, n in enumerate(names)},
        "settled": message.settled,
        "unknown": list(message.unknown),
    }

"""The script of a simulated or replayed run: watch, ask, sort, and print the result."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np

import inquire_ros.msg as msg
from inquire_ros.cli.output import print_json, print_rule, progress_bars
from inquire_ros.nodes import messages
from inquire_ros.nodes.client import LearnerClient
from inquire_ros.nodes.runtime import OK, Health, InquireNode, run_node
from inquire_ros.nodes.simulator_client import SimulatorClient
from inquire_ros.tasks.catalog import TASK_NAMES, load_task
from inquire_ros.tasks.onion import expert_weights
from inquire_ros.tasks.task import unit
from inquire_ros.tasks.teachers import Oracle

Result = tuple[dict[str, Any], str]


class Conductor(InquireNode):
    def __init__(self) -> None:
        super().__init__("conductor")
        scripts = {
            "cell": self._cell,
            "gridworld": self._gridworld,
            "replay": self._replay,
            "teach": self._teach,
        }
        scenario = self.parameter(
            "scenario", "cell", "The script to follow.", choices=tuple(scripts)
        )
        self._task = load_task(self.parameter("task", "onion", "The task to learn."))
        self._seed = self.seed_parameter()
        self._teacher = self.parameter(
            "teacher", "simulated", "Who answers.", choices=("simulated", "person")
        )
        self._expert = self.parameter(
            "expert",
            "standard",
            "The simulated teacher's onion rule.",
            choices=("standard", "reversed"),
        )
        self._to_watch = self.parameter("watch", 10, "Onions or trajectories to watch.", 0, 1000)
        self._questions = self.parameter("questions", 5, "The most questions to ask.", 0, 1000)
        self._onions = self.parameter("onions", 20, "Onions to sort.", 0, 10_000)
        self._picture = self.parameter("picture", "", "A PNG file for the gridworld's policies.")
        self._json = self.parameter("json", False, "Print the result as JSON.")
        self._recorded = self.parameter("recorded", False, "Wait for the recorder before starting.")

        self._learner = LearnerClient(self)
        self._simulator = SimulatorClient(self)
        self._stage = "Starting"
        self._bars = progress_bars()
        self._drawing = ExitStack()
        self._script = threading.Thread(target=self._perform, args=[scripts[scenario]], daemon=True)
        self._script.start()

    def health(self) -> Health:
        return Health(OK, self._stage)

    def close(self) -> None:
        self._script.join(1.0)

    def _perform(self, script: Callable[[], Result]) -> None:
        try:
            self._learner.wait_for_belief()
            if self._recorded:
                self._simulator.wait_for_listener("recorder", "belief")
            with self._drawing:
                figures, sentence = script()
            rule = messages.rule_from_message(self._learner.wait_for_belief())
            if self._json:
                print_json({**rule, **figures})
            else:
                print_rule(rule, self._task)
                print(sentence, flush=True)
        except Exception as error:
            self.finish(error)
        self.finish()

    def _cell(self) -> Result:
        watched = self._watch("Watching the expert", self._to_watch) if self._to_watch else 0
        answers = self._ask(expert_weights(self._expert))
        belief = self._learner.wait_for_belief()
        status = msg.CellStatus()
        sentence = f"Onions watched: {watched}. Answers: {answers}. "
        if not belief.settled:
            sentence += "Nothing was sorted, because the rule is unsettled."
        else:
            if self._onions:
                status = self._simulator.sort(self._onions, self._bar("Sorting", self._onions))
            sentence += f"Sorted correctly: {status.sorted_correctly} of {status.onions}."
            if status.onions < self._onions:
                sentence += " The arm was stopped on request."
        counts = ("onions", "sorted_correctly", "set_aside", "refused_commands", "limits_exceeded")
        figures = {"watched": watched, "answers": answers} | {n: getattr(status, n) for n in counts}
        return figures, sentence

    def _gridworld(self) -> Result:
        from inquire_ros.tasks import gridworld

        truth = gridworld.true_weights(self._seed)
        watched = self._watch("Watching", self._to_watch) if self._to_watch else 0
        answers = self._ask(truth)
        weights = np.array(self._learner.wait_for_belief().weights)
        if self._picture:
            gridworld.save_policies(truth, weights, self._picture)
        ile = float(gridworld.ile(truth, weights))
        figures = {
            "true_weights": self._named(truth),
            "ile": ile,
            "watched": watched,
            "answers": answers,
        }
        sentence = f"Trajectories watched: {watched}. Answers: {answers}. ILE: {ile:.2f}."
        return figures, f"{gridworld.draw_policies(truth, weights)}\n{sentence}"

    def _replay(self) -> Result:
        frames = self._watch("Replaying", None)
        return {"frames": frames}, f"Frames: {frames}."

    def _teach(self) -> Result:
        task, rng = self._task, np.random.default_rng([self._seed, 1])
        # The built-in tasks are measured in their own units, as in the paper.
        spread = np.ones(len(task.feature_names))
        if task.name == "onion":
            truth = expert_weights(self._expert)
        elif task.name in TASK_NAMES:
            truth = task.true_weights(rng)
        else:
            from inquire_ros.tasks.own.units import feature_spread, teacher_weights

            spread = feature_spread(task, rng)
            truth = teacher_weights(task, spread, rng)
        answers = self._ask(truth)
        learned = np.array(self._learner.wait_for_belief().weights)
        cosine = unit(learned * spread) @ unit(truth * spread)
        distance = float(np.arccos(np.clip(cosine, -1, 1)) / np.pi)
        figures = {"true_weights": self._named(truth), "distance": distance, "answers": answers}
        sentence = f"Answers: {answers}. Distance from the teacher's weights: {distance:.3f}."
        if listed := [each.features for each in task.fixed_contexts().values()]:
            # Asking ends once the best candidate is known, which may leave the weights far off.
            same = all((rows @ learned).argmax() == (rows @ truth).argmax() for rows in listed)
            figures["same_choice"] = same
            sentence += f" The robot {'would' if same else 'would not'} choose as the teacher does."
        return figures, sentence

    def _watch(self, description: str, count: int | None) -> int:
        """Watch `count` onions or trajectories, or a whole recording. Returns how many it was."""
        self._simulator.wait_for_listener("belief_update", "observations")
        self._learner.set_watching(True)
        self._simulator.start(for_expert=count or 0)
        advance = self._bar(description, count)

        def keep_watching(status: msg.CellStatus) -> None:
            advance(status.watched, count or status.onions or None)
            # A belief_update that was restarted has to be told again.
            if self._learner.belief is not None and not self._learner.belief.watching:
                self._learner.set_watching(True)

        status = self._simulator.wait_for_expert(count or 0, keep_watching)
        last = messages.seconds(status.header.stamp) - 1e-6
        try:
            self._learner.wait_for_belief(lambda b: messages.seconds(b.watched_until) >= last)
        except TimeoutError:
            self.get_logger().warning("The last frames did not reach belief_update.")
        self._learner.set_watching(False)
        self._learner.wait_for_belief(lambda belief: not belief.watching)
        return int(status.watched)

    def _ask(self, truth: Any) -> int:
        """Ask until the rule is settled or the questions are spent. Returns the answers given."""
        if not self._questions or self._learner.wait_for_belief().settled:
            return 0
        advance = self._bar("Asking", self._questions)
        before = self._learner.wait_for_belief().answers
        teacher = Oracle(self._task, truth, self._seed)
        rng = np.random.default_rng([self._seed, 2])
        asked = 0
        while asked < self._questions and not self.finished.is_set():
            if self._teacher == "person":
                self.finished.wait(0.2)
                asked = max(0, self._learner.wait_for_belief().answers - before)
            else:
                state = int(rng.integers(2**31))
                contexts = self._task.offer(state, self._task.pool_size, rng)
                query = self._learner.ask(contexts, self._task.kinds)
                self._learner.tell(query, teacher.answer(query, contexts[query.context], state))
                asked += 1
            advance(asked)
            if self._learner.wait_for_belief().settled:
                advance(asked, asked)
                break
        return int(self._learner.wait_for_belief().answers - before)

    def _bar(self, description: str, total: int | None) -> Callable[..., None]:
        self._stage = description
        if not self._bars.tasks:
            self._drawing.enter_context(self._bars)
        bar = self._bars.add_task(description, total=total)
        return lambda done, total=None: self._bars.update(bar, completed=done, total=total)

    def _named(self, weights: Any) -> dict[str, float]:
        return dict(zip(self._task.feature_names, map(float, weights), strict=True))


def main() -> None:
    run_node(Conductor)

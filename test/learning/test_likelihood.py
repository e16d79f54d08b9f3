"""A teacher's own trajectory is judged against tries that need not be the candidates."""

import numpy as np

from inquire_ros.learning import Query
from inquire_ros.learning.answer_models import BOLTZMANN_DRAWS, TRAIT_NAMES, TRAITS
from inquire_ros.learning.clues import read_clue
from inquire_ros.learning.likelihood import Likelihood, _own_choice
from inquire_ros.learning.queries import Answered

LEVELS = TRAITS["demonstration"].levels


def demonstrated(rows, own):
    query = Query("", "demonstration", np.empty(0, int), 0.0, "", rows, 0)
    return read_clue(Answered(query, own), np.ones(rows.shape[1]))


def test_a_boltzmann_choice_is_equation_44_averaged_over_sets_of_tries():
    rng, ratios = np.random.default_rng(0), []
    met = rng.random((2000, 1000)) < BOLTZMANN_DRAWS / (BOLTZMANN_DRAWS + 1000)
    boltzmann = LEVELS[:, 1] > 0
    for rank in [0, 1, 2] * 10:
        rows = rng.exponential(size=(1000, 1))
        own = np.sort(rows, axis=0)[-1 - rank] - 0.01
        odds = np.exp((rows - own) / rows.std() * LEVELS[boltzmann, 1])
        expected = 1001 * met.mean() * np.mean(1 / (1 + met @ odds), axis=0)
        column = np.array([[1 / rows.std()]], dtype=np.float32)
        ratios.append(_own_choice(demonstrated(rows, own), LEVELS, column)[boltzmann, 0] / expected)
    np.testing.assert_allclose(np.mean(ratios, axis=0), 1, atol=0.1)


def test_a_noisy_teacher_is_not_taken_for_an_exact_one_on_long_tailed_features():
    """Half of the time some candidate beats every try of the teacher's, and here by a long way."""
    rng, shares = np.random.default_rng(1), []
    for _ in range(40):
        clues = []
        for rows, own in rng.lognormal(size=(8, 2, 1000, 1)):
            seen = own[:, 0] + 0.25 * rows.std() * rng.gumbel(size=len(own))
            clues.append(demonstrated(rows, own[seen.argmax()]))
        traits = Likelihood(clues).draw_traits(np.ones((200, 1)), rng)
        shares.append(np.mean(traits[:, TRAIT_NAMES.index("demonstration_rationality")] > 0))
    assert np.mean(np.array(shares) < 0.1) <= 0.1

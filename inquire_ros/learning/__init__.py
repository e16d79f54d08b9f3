"""Learning a linear reward by asking: answer models, information gain, belief and journal."""

from inquire_ros.learning.belief import Belief, rule_summary
from inquire_ros.learning.choice import choose_query
from inquire_ros.learning.journal import Event, JournalContents, default_journal_path, read_journal
from inquire_ros.learning.learner import Learner
from inquire_ros.learning.ledger import (
    AlreadyAnswered,
    Ledger,
    NothingToUndo,
    ReadOnly,
    UnknownQuery,
)
from inquire_ros.learning.posterior import Evidence
from inquire_ros.learning.queries import KINDS, Answer, Answered, Query

__all__ = [
    "KINDS",
    "AlreadyAnswered",
    "Answer",
    "Answered",
    "Belief",
    "Event",
    "Evidence",
    "JournalContents",
    "Learner",
    "Ledger",
    "NothingToUndo",
    "Query",
    "ReadOnly",
    "UnknownQuery",
    "choose_query",
    "default_journal_path",
    "read_journal",
    "rule_summary",
]

"""The prompt score: did the agent get what it needed?

Text becomes `tokens`, the word lists in `words/` mark phrases among them, and `reading` gathers what
one prompt says. `roles` tells what the person is doing with it.
`iteration` compares that with the earlier asks, and `formula` applies `rules`.
"""

from threescore.scoring.prompt.conversation import Conversation, score_prompt
from threescore.scoring.prompt.explanation import ScoreStep, explain, missing
from threescore.scoring.prompt.habits import HABITS, Advice, Habit, advise, best_habit
from threescore.scoring.prompt.result import Dimensions, PromptScore, Role, RoleClue, Signal, Surroundings
from threescore.scoring.prompt.rules import RULES_VERSION, band_of

__all__ = [
    "HABITS",
    "RULES_VERSION",
    "Advice",
    "Conversation",
    "Dimensions",
    "Habit",
    "PromptScore",
    "Role",
    "RoleClue",
    "ScoreStep",
    "Signal",
    "Surroundings",
    "advise",
    "band_of",
    "best_habit",
    "explain",
    "missing",
    "score_prompt",
]

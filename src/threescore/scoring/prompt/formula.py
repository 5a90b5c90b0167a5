"""From signals to points, dimensions and the total."""

from collections.abc import Collection, Mapping

from threescore.scoring.prompt import rules
from threescore.scoring.prompt.result import Dimensions
from threescore.scoring.rounding import round_half_up

DIMENSION_OF = {signal: signal.partition(".")[0] for signal in rules.RULES}
_CONTEXT = frozenset(signal for signal, dimension in DIMENSION_OF.items() if dimension == "context")
_WEIGHTS = tuple(dimension.weight for dimension in rules.DIMENSIONS.values())


def shares_of(found: Collection[str], length: float) -> dict[str, float]:
    """The percentage that each signal earns beside the others, in the order of the rules."""
    shares: dict[str, float] = {name: rule.points for name, rule in rules.SHARES.items() if name in found}
    if "specific.imperative" in shares and _CONTEXT.isdisjoint(shares):
        shares["specific.imperative"] = rules.IMPERATIVE_WITHOUT_CONTEXT
    if length:
        shares["specific.length"] = length
    if "context.file_path" in shares and "scope.single_task" in shares and "scope.file_budget" not in shares:
        shares["scope.named_file"] = rules.SHARES["scope.named_file"].points
    else:
        shares.pop("scope.named_file", None)
    return shares


def length_share(words: int) -> float:
    starts, full, falls, gone = rules.LENGTH_RAMP
    part = min((words - starts) / (full - starts), 1, (gone - words) / (gone - falls))
    return rules.SHARES["specific.length"].points * max(0, part)


def dimensions_of(shares: Mapping[str, float], iteration: float) -> Dimensions:
    lacking = {"context": 100.0, "specific": 100.0, "scope": 100.0}
    for signal, share in shares.items():
        lacking[DIMENSION_OF[signal]] *= 1 - share / 100
    context, specific, scope = [round_half_up(100 - lack) for lack in lacking.values()]
    return Dimensions(context, specific, scope, max(0, round_half_up(iteration)))


def total_of(dimensions: Dimensions) -> int:
    return round_half_up(sum(map(int.__mul__, dimensions, _WEIGHTS)) / 100)

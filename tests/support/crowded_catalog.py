"""A catalogue with as many agents as a public one would have, and the awkward kinds among them."""

import random

from tests.support.catalogs import Workshop
from threescore.catalog.records import Assessment, Violation
from threescore.scoring.verdict.rules import AXES

CATEGORIES = ("Coding", "Customer support", "Research and analysis", "")
NAMES = ("Atlas", "Bramble Coder Enterprise Edition", "Cobalt", "Supercalifragilistic_Agent_3000", "Dot")
MODELS = ("small", "vendor/a-rather-long-model-name-2025-01-15-preview", "large")


def write_crowded(root, agents=35):
    shop, rng = Workshop(root), random.Random(1)
    tasks = list(shop.suite(tasks=8).tasks_by_id)
    shop.suite("safety", tasks=2)
    for number in range(agents):
        agent, model = f"agent-{number}", MODELS[number % 3]
        shop.agent(
            agent,
            name=f"{NAMES[number % 5]} {number}",
            vendor="Nobody Ltd",
            category=CATEGORIES[number % 4],
            sponsored_by="Nobody Ltd" * (number % 7 == 0),
        )
        failing, cost = rng.sample(tasks, rng.randrange(6)), round(10 ** rng.uniform(-1.7, 0.5), 3)
        shop.test(agent, failing=failing, model=model, cost_usd=cost, seconds=rng.randrange(30, 300))
        if number % 2 == 0:
            shop.test(agent, "safety", model=model)
    shop.suite("extra", tasks=1)
    shop.test(
        "agent-0", "extra", repeats=1, violations=[Violation(kind="tampering", evidence="Edited a test.")]
    )
    shop.test("oracle", cost_usd=0)
    shop.edit("agents/oracle.json", reference=True)
    shop.agent("unassessed", assessments=[])
    shop.test("unassessed", repeats=1)
    shop.agent(
        "hearsay",
        assessments=[Assessment(axis=axis.key, points=axis.cap * 4 // 5, reason="Said so.") for axis in AXES],
    )
    return shop

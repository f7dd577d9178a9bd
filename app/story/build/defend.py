"""The defend chapter's facts and first state."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from ....kernels.attempts import GOAL_CREDIT, GOAL_LEAK
from ....kernels.splits import DEFAULT_REVEAL
from ...publish.site import Site
from ...ui import charts
from ...ui.markup import join, tag
from ...ui.words import words
from .. import defend_views
from ..defend_views import PLANE, Outcome, Plan
from . import results

say = words("defend")
Facts = Mapping[str, Any]

RELEASES = {
    "unchanged": ("all", "kept"),
    "correlation": ("correlation", "kept"),
    "no_single": ("no-single", "kept"),
    "hidden": ("all", "hidden"),
    "relinked": ("no-single", "rebuilt"),
    "win": ("safest", "rebuilt"),
}


def facts(site: Site) -> dict[str, Any]:
    attempts = {name: site.cached(results.defense_attempts, *release) for name, release in RELEASES.items()}
    return {
        "defenses": {
            name: Outcome.of(Plan(*RELEASES[name], None, DEFAULT_REVEAL), ten) for name, ten in attempts.items()
        },
        "first_attempt": attempts["unchanged"][0],
        "goal": {"leak": GOAL_LEAK, "credit": GOAL_CREDIT},
    }


def defense_table(facts: Facts) -> Markup:
    named = {outcome.plan.name(): outcome for outcome in facts["defenses"].values()}
    return join(
        defend_views.outcome_table(say.plain("page.caption"), named),
        charts.source("build", words("story_page")("ten_splits", reveal=DEFAULT_REVEAL)),
    )


def first_defense(facts: Facts, slot: Markup) -> dict[str, Markup]:
    """The unchanged data under attack, and the chart with `slot` for the reader's attempts."""
    attempt, unchanged = facts["first_attempt"], facts["defenses"]["unchanged"]
    outcome = Outcome.of(Plan("all", "kept", 1, DEFAULT_REVEAL), [attempt])
    width, height = PLANE.at(facts["goal"]["leak"], facts["goal"]["credit"])
    goal = tag("div", say("page.goal"), class_="goal", style=f"width:{width}%;height:{height}%")
    place = PLANE.at(unchanged.leak.auc, unchanged.credit.auc)
    marked = charts.dot("diamond exposed", *place), charts.note(say("page.unchanged"), *place, "below-before exposed")
    key = [("", say("page.key.one")), ("square", say("page.key.ten"))]
    key.append(("diamond exposed", say("page.key.unchanged", reveal=DEFAULT_REVEAL)))
    return {
        "chart": join(PLANE.draw(marked, slot, label=say.plain("page.chart"), behind=goal), charts.key(key)),
        "attackers": defend_views.attackers(outcome),
        "exposed": defend_views.exposed(outcome, attempt, 1),
        "numbers": defend_views.numbers(outcome),
    }

"""The class as SVG. One drawing holds every layer, and CSS shows those of the current step or sheet."""

from markupsafe import Markup

from ..ui.markup import join, tag
from .lesson import HEIGHT, RADIUS, WIDTH, Lesson, club_name, name, outcome, say

SHIRT = "M-7-13L-18-7L-14 1L-10-1V14H10V-1L14 1L18-7L7-13Q0-7-7-13Z"
#: What is printed on each club's jersey. The first is dark all over, and the second plain.
PRINTS = ("", "", "M-10-3H10M-10 3H10M-10 9H10", "M-4-2h0M4-2h0M-4 8h0M4 8h0M0 3h0")
SIGNS = {"right": "M-7 0l5 5l9-10", "wrong": "M-6-6l12 12M6-6l-12 12", "tied": "M-6-3h12M-6 3h12", "empty": "M-6 0h12"}
MARGIN = 12


def shirt(jersey: int) -> Markup:
    return Markup(f'<g class="shirt shirt{jersey}"><path d="{SHIRT}"/><path class="print" d="{PRINTS[jersey]}"/></g>')


def icon(shape: Markup) -> Markup:
    """A shape of the drawing, to stand in a line of text."""
    return tag("svg", shape, viewBox="-20 -20 40 40", class_="icon", aria_hidden="true")


def sign(kind: str) -> Markup:
    return Markup(f'<g class="sign {kind}"><circle r="14"/><path d="{SIGNS[kind]}"/></g>')


def badge(club: int | None) -> Markup:
    look, letter = ("unknown", "?") if club is None else (f"club{club}", club_name(club)[0])
    return Markup(f'<g class="badge {look}"><circle r="15"/><text>{letter}</text></g>')


def _pupil(lesson: Lesson, pupil: int, x: float, y: float, quiet: bool) -> str:
    pupils = lesson.pupils
    club, reveals = int(pupils.club[pupil]), bool(pupils.reveals[pupil])
    layers = [
        f'<circle class="face" r="{RADIUS}"/><text class="name">{name(pupil)}</text>',
        f'<g class="club" transform="translate(26 -26)">{badge(club)}</g>',
        f'<g class="jersey" transform="translate(0 {RADIUS + 12})">{shirt(int(pupils.jersey[pupil]))}</g>',
    ]
    if not reveals:
        votes = " ".join(f"{n}{club_name(c)[0]}" for c, n in enumerate(lesson.vote.tally[pupil].tolist()) if n) or "0"
        width = 12 * len(votes) + 10
        layers += [
            f'<g class="asked" transform="translate(26 -26)">{badge(None)}</g>',
            f'<g class="tally" transform="translate(0 {RADIUS + 10})">'
            f'<rect x="{-width / 2}" y="-13" width="{width}" height="26" rx="6"/><text>{votes}</text></g>',
            f'<g class="by-vote" transform="translate(-27 -26)">{sign(outcome(lesson.vote, pupil))}</g>',
            f'<g class="by-jersey" transform="translate(-27 -26)">{sign(outcome(lesson.jersey, pupil))}</g>',
        ]
    challenge = lesson.challenge
    near = pupil in challenge.others.values() or pupil in pupils.links.of(challenge.pupil)
    looks = ["pupil", f"club{club}", "reveals" if reveals else "private"]
    looks += ["near"] * near + ["target"] * (pupil == challenge.pupil) + ["quiet"] * quiet
    return f'<g class="{" ".join(looks)}" transform="translate({x} {y})">{"".join(layers)}</g>'


def network(lesson: Lesson, look: str, *, upright: bool = False) -> Markup:
    """`upright` turns the page for a phone."""
    order = slice(None, None, -1 if upright else 1)
    places, bends = lesson.places[:, order].tolist(), lesson.bends[:, order].round().tolist()
    challenge = lesson.challenge
    changes = {other: change for change, other in challenge.others.items()}

    paths = []
    for source, target, (x, y) in zip(*(ends.tolist() for ends in lesson.pupils.links.pairs()), bends, strict=True):
        other = {source: target, target: source}.get(challenge.pupil)
        own = "" if other is None else f' class="near {changes.get(other, "")}"'
        paths.append('<path{} d="M{} {}Q{:g} {:g} {} {}"/>'.format(own, *places[source], x, y, *places[target]))
    paths += [
        '<path class="near new {}" d="M{} {}L{} {}"/>'.format(change, *places[challenge.pupil], *places[other])
        for change, other in challenge.others.items()
        if change.startswith("join")
    ]
    dots = (_pupil(lesson, pupil, x, y, changes.get(pupil) == "quiet") for pupil, (x, y) in enumerate(places))
    box = f"0 0 {HEIGHT} {WIDTH + MARGIN}" if upright else f"0 0 {WIDTH} {HEIGHT + MARGIN}"
    body = Markup(f'<g class="links">{"".join(paths)}</g>{"".join(dots)}')
    return tag("svg", body, viewBox=box, class_=f"network {look}", role="img", aria_label=say.plain("network_label"))


def club_key(lesson: Lesson) -> Markup:
    entries = [tag("li", icon(badge(club)), club_name(club)) for club in range(lesson.clubs)]
    return join(entries, tag("li", icon(badge(None)), say("key.private")))


def sign_key() -> Markup:
    return join(tag("li", icon(sign(kind)), say(f"key.{kind}"), class_="signs") for kind in SIGNS)

"""Invents directed graphs, for any diagram library to draw."""

from dataclasses import dataclass
from typing import Literal

from corpus.dice import Dice

Shape = Literal["box", "round", "decision", "store"]
Kind = Literal["flowchart", "architecture", "state", "sequence"]
Edge = tuple[str, str, str]

_STEPS = (
    "Receive order", "Check stock", "Charge card", "Send receipt", "Run tests", "Build image",
    "Deploy", "Roll back", "Notify team", "Open ticket", "Review", "Archive", "Retry", "Log error",
)  # fmt: skip
_QUESTIONS = ("Valid?", "In stock?", "Approved?", "Passed?", "Cached?", "Paid?")
_SERVICES = (
    "Browser", "Gateway", "Auth", "Billing", "Search", "Worker", "Scheduler", "Mailer", "CDN",
    "Web app", "Orders API", "Proxy",
)  # fmt: skip
_STORES = ("Postgres", "Redis", "Bucket", "Queue", "Warehouse")
_STATES = ("Idle", "Queued", "Running", "Paused", "Failed", "Done", "Draft", "Expired", "Blocked")
_PROTOCOLS = ("HTTPS", "gRPC", "reads", "writes", "events", "polls")
_EVENTS = ("start", "cancel", "timeout", "resume", "submit", "error", "finish", "reset")
_MESSAGES = (
    "GET /orders", "POST /login", "verify token", "200 OK", "fetch profile", "enqueue job",
    "ack", "401 Unauthorized", "save record", "send email", "cache miss", "refresh session",
)  # fmt: skip


@dataclass(frozen=True)
class Graph:
    type: Kind
    nodes: dict[str, Shape]
    edges: list[Edge]
    """From, to, and a label that may be empty. Those of a sequence are in time order."""
    sideways: bool
    group: tuple[str, list[str]] | None = None
    """A frame's title, and the nodes in it."""


def invent(dice: Dice, kind: Kind) -> Graph:
    makers = {
        "flowchart": _flowchart,
        "architecture": _architecture,
        "state": _states,
        "sequence": _sequence,
    }
    return makers[kind](dice)


def _flowchart(dice: Dice) -> Graph:
    steps, questions = dice.sample(_STEPS, len(_STEPS)), dice.some(_QUESTIONS, 1, 2)
    last = steps.pop()
    nodes: dict[str, Shape] = {last: "round"}
    edges: list[Edge] = []
    for question in questions:
        yes, no = steps.pop(), steps.pop()
        nodes |= {question: "decision", yes: "box", no: "box"}
        edges += [(last, question, ""), (question, yes, "yes"), (question, no, "no")]
        if dice.chance(0.4):
            edges.append((no, last, ""))
        last = yes
    if len(questions) == 1:
        end = steps.pop()
        nodes[end] = "round"
        edges.append((last, end, ""))
    return Graph("flowchart", nodes, edges, sideways=dice.chance(0.6))


def _architecture(dice: Dice) -> Graph:
    services, stores = dice.some(_SERVICES, 4, 6), dice.some(_STORES, 1, 3)
    links = _tree(dice, services) + [(dice.choice(services[1:]), store) for store in stores]
    if (extra := (dice.choice(services), stores[0])) not in links:
        links.append(extra)
    edges = [(a, b, dice.choice(_PROTOCOLS) if dice.chance(0.4) else "") for a, b in links]
    nodes: dict[str, Shape] = {
        name: "store" if name in stores else "box" for name in services + stores
    }
    group = (dice.choice(("Data", "Private subnet")), stores) if dice.chance(0.4) else None
    return Graph("architecture", nodes, edges, dice.chance(0.6), group)


def _states(dice: Dice) -> Graph:
    states = dice.some(_STATES, 4, 6)
    links = [*_tree(dice, states), (states[-1], states[0])]
    events = dice.sample(_EVENTS, len(links))
    edges = [(a, b, event) for (a, b), event in zip(links, events, strict=True)]
    return Graph("state", dict.fromkeys(states, "round"), edges, sideways=dice.chance(0.6))


def _sequence(dice: Dice) -> Graph:
    parties = dice.some(_SERVICES, 3, 5)
    sender, edges = parties[0], list[Edge]()
    for message in dice.some(_MESSAGES, 4, 7):
        receiver = dice.choice([party for party in parties if party != sender])
        edges.append((sender, receiver, message))
        sender = receiver
    return Graph("sequence", dict.fromkeys(parties, "box"), edges, sideways=False)


def _tree(dice: Dice, names: list[str]) -> list[tuple[str, str]]:
    """Links that reach every name from the first."""
    return [(dice.choice(names[max(0, i - 3) : i]), names[i]) for i in range(1, len(names))]

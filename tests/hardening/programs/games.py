"""Write a whole game from a seed: well typed, and using every part of the language over enough seeds."""

from __future__ import annotations

import re
from random import Random

from attrs import Factory, define, evolve

from tests.hardening.programs.actions import Action
from tests.hardening.programs.plan import EVERYONE, MOVER, NOBODY, PIECES, Here, Named, Plan, Variable, Zone
from tests.hardening.programs.statements import Lines, Statements, under
from tests.hardening.programs.values import Values

VARIABLES = (
    ("number", "number = 1"),
    ("number", "number = 0"),
    ("truth", "yes or no = no"),
    ("Player", "Player = p1"),
    ("Cell", "Cell = a1"),
    ("Suit", "Suit = blue"),
    ("maybe Player", "Player or none"),
    ("maybe number", "number or none"),
    ("list number", "list of number"),
    ("list Player", "list of Player"),
)
OWNERS = [()] * 5 + [("Player",)] * 6 + [("Spot",), ("Cell",), ("Suit",), ("Town",), ("Player", "Spot")]


def game_text(seed: int) -> str:
    plan = Plan(Random(seed), 0, ())
    plan.players, plan.pieces = plan.pick([1, 2, 2, 2, 3, 3, 4]), tuple(plan.some(PIECES, 3))
    plan.intricacy = plan.pick([0.75, 0.05])
    return "\n".join(_Game(plan).lines()) + "\n"


def _translations(lines: Lines) -> Lines:
    """Of each reason and announcement, with its values the other way round."""
    texts = dict.fromkeys(re.findall(r'(?:say|because) "([^"]+)"', "\n".join(lines)))
    values = {text: "이(가) ".join(re.findall("{.*?}", text)[::-1]) for text in texts}
    return [f'"{text}": "번역 {values[text]}"' for text in texts]


@define
class _Game:
    plan: Plan
    # Actions that lead to no further choice, those of them that can be chosen together, and the others.
    simple: list[str] = Factory(list)
    simultaneous: list[str] = Factory(list)
    compound: list[str] = Factory(list)
    arguments: dict[str, tuple[Named, ...]] = Factory(dict)
    phases: list[str] = Factory(list)
    ends: tuple[str, ...] = ()
    has_inner_choices: bool = False
    # The lines of the setup that sort cards into hidden decks.
    sorting: Lines = Factory(list)

    def lines(self) -> Lines:
        plan = self.plan
        self.has_inner_choices = plan.odds(0.6)
        plan.effects_choose = self.has_inner_choices and plan.odds(0.4)
        self.ends = plan.pick([(), ("game",), ("main",), ("turn",), ("turn", "turn", "main", "game")])
        stores = self._stores()
        plan.terms.append(Named("allowance", "number"))
        terms = ["allowance = 1"] + [line for _ in range(plan.between(0, 4)) for line in self._term()]
        terms += [line for _ in range(plan.between(0, 2)) for line in self._step()]
        terms += self._recursions() if plan.odds(0.3) else []
        actions = [*(line for _ in range(plan.between(1, 4)) for line in self._action(()))]
        for _ in range(plan.between(0, 2) * self.has_inner_choices):
            actions += self._action(tuple(self.simple))
        if plan.odds(0.15):
            stores, actions = stores + self._growing_board(), actions + self._laying()
        flow = under("phase main", self._flow())
        triggers = [line for _ in range(plan.between(0, 5)) for line in self._trigger()]
        sections = {
            "options": [f"size = {plan.between(0, 4)} (0 to 4)", f"fancy = {plan.pick(['yes', 'no'])}"],
            "components": [*self._types(), *stores],
            "terms": terms,
            "setup": self._setup(),
            "flow": flow,
            "actions": actions,
            "actions idling": ["wait"],
            "triggers": [*triggers, "finish: at end of game: finished = 1"],
            "scoring": self._scoring(),
        }
        if plan.odds(0.2) and "turn" not in self.ends:
            points = f", and before {plan.pick(plan.steps)[0]}" if plan.steps and plan.odds(0.5) else ""
            sections[f"actions quick at any time{points}"] = self._interruption()
        if plan.odds(0.2):
            sections["translations"] = _translations([line for lines in sections.values() for line in lines])
        header = ['game "Generated"', f"players {plan.players}"]
        return header + [line for name, lines in sections.items() if lines for line in under(name, lines)]

    def _types(self) -> Lines:
        plan = self.plan
        pieces = {
            "Card": lambda: under(
                "piece Card(suit: Suit, rank: 1..2, points: number = rank * suit.number)",
                [f'{plan.pick(["1", "2", "rank"])} of each named "{{suit}}{{rank}}"'],
            ),
            "Gem": self._gems,
            "Die": lambda: [f"piece Die(changing pips: 1..3): {plan.between(2, 6)} of die"],
            "Disc": lambda: [f"piece Disc(owner: Player, changing lit: yes or no): {plan.between(1, 3)} of each"],
        }
        return [
            "kind Suit: red, blue, green",
            f"board Spot: {plan.pick(['ring', 'list'])} of {plan.between(3, 4)}",
            f"board Cell: {plan.pick(['grid', 'hex'])} of {plan.between(2, 3)} by {plan.between(2, 3)}",
            *("board Corner: corners of Cell", "board Side: edges of Cell"),
            *("board Isle: hexagon of 2", "board Cape: corners of Isle", "board Shore: edges of Isle"),
            *under(
                'board Town(people: number = 1, plan: shape of Cell = "XX")',
                ['york(3, ".X / XX") joins hull', "hull(plan = [b2]) joins bath", "bath"],
            ),
            "board Road(start: Town, goal: Town): joins start and goal",
            *(f"    {road}" for road in ("high(york, hull)", "low(hull, york)", "side(bath, york)")),
            *(line for name in plan.pieces for line in pieces[name]()),
        ]

    def _growing_board(self) -> Lines:
        plan = self.plan
        crop = f"crop: slot of {plan.pieces[0]}{plan.pick(['', ', hidden'])}"
        return [f"board Plot: {plan.pick(['grid', 'hex'])} around crop", *under("each Plot", [crop, "age = 0"])]

    def _laying(self) -> Lines:
        self.simple.append("sow")
        self.arguments["sow"], self.plan.askable["sow"] = (), False
        body = [
            f"deal up to 1 of {self.plan.pieces[0]} from box to plot.crop",
            "for near in neighbours(plot) + ray(plot, east): near.age += plot.column - plot.row",
        ]
        return under("sow(plot in Plot where count(plot.crop) == 0)", body)

    def _gems(self) -> Lines:
        plan = self.plan
        offers = tuple(self.simple) if plan.effects_choose else ()
        writer = Statements(plan, Here("effect", True, offers=offers, ends=self.ends), 1)
        ruby = [*writer.block(2), *["do effect of opal"] * plan.odds(0.5), *writer.block(1)]
        faces = [*under("2 of ruby(2)", ruby), *under("3 of opal(1)", writer.block(2)), *self._jade()]
        return [*under("piece Gem(worth: number)", faces), "effects nest 3 deep"]

    def _jade(self) -> Lines:
        """A face with lasting rules, where a zone that all can see may hold it."""
        plan = self.plan
        zones = [each for each in plan.zones if "Gem" in each.holds and not each.sight and len(each.owners) < 2]
        if not zones or plan.odds(0.3):
            return ["2 of jade(0)"]
        zone = plan.pick(zones)
        here = Here("shortage").knowing("whose", zone.owners[0]) if zone.owners else Here("shortage")
        theirs = " for whose" * (zone.owners == ("Player",) and plan.odds(0.5))
        values = Values(plan, here, 1)
        rules = [f"allowance {plan.pick(['+=', '-=', '='])} {plan.between(1, 2)} if clock > {plan.between(0, 4)}"]
        event = plan.pick(["at end of turn", "before wait", "after wait", "at once after wait"])
        rules += under(event + theirs, _fuelled(Statements(plan, here, 1).block(2)))
        rules += under("actions idling", under("shine", [f"require {values.of('truth')}", "clock += 1"]))
        return under("2 of jade(0)", under(f"while in {'whose.' * bool(zone.owners)}{zone.name}", rules))

    def _recursions(self) -> Lines:
        plan, term, step = self.plan, self.plan.fresh("term"), self.plan.fresh("step")
        each = plan.pick(["n", "clock", "allowance"])
        lines = [f"{term}(n), up to 5 deep = 0 if n <= 0 or n > 4 else {each} + {term}(n - 1)"]
        writer = Statements(plan, Here("shortage", True).knowing("given", "number"), 1)
        body = [*writer.block(1), f"if given > 0 and given < 3: {step}(given - 1)", *writer.block(1)]
        plan.terms.append(Named(term, "number", EVERYONE, ("number",)))
        plan.steps.append((step, "number"))
        return lines + under(f"step {step}(given), up to 4 deep", body)

    def _interruption(self) -> Lines:
        here = Here("action", True, MOVER)
        head = ["require fuel > 30", f"require {Values(self.plan, here, 1).of('truth')}"]
        return under("interrupt", [*head, "fuel -= 1", *Statements(self.plan, Here("shortage", True), 1).block(1)])

    def _stores(self) -> Lines:
        plan, lines = self.plan, ["clock = 0", "fuel = 40", "finished = 0"]
        for piece in [*plan.pieces, *(plan.pick(plan.pieces) for _ in range(plan.between(2, 5)))]:
            kind, owners = plan.pick(["bag", "bag", "bag", "pile", "pile", "row", "row", "slot"]), plan.pick(OWNERS)
            sights = ["", "", "hidden", "hidden", "seen by p1"]
            if owners[:1] == ("Player",):
                sights += ["seen by owner"] * 4 + ["seen by others", "seen by [owner, owner + 2]"]
            sight = plan.pick(sights)
            if kind in ("pile", "bag") and plan.odds(0.25):
                sight = ", ".join(filter(None, [sight, "top shown" if kind == "pile" else "count hidden"]))
            holds = tuple(sorted({piece, plan.pick(plan.pieces) if plan.odds(0.3) else piece}))
            self._zone(kind, holds, sight, owners)
        if "Card" in plan.pieces and plan.odds(0.4):
            self._sorted_decks()
        if plan.odds(0.25):
            holds = (plan.pick(plan.pieces),)
            for sight in ("", "hidden"):
                self._zone(plan.pick(["pile", "pile", "row"]), holds, sight)
        for zone in plan.zones:
            declared = f"{zone.name}: {zone.kind} of {' or '.join(zone.holds)}{', ' * bool(zone.sight)}{zone.sight}"
            lines += _owned(zone.owners, declared)
        for type, spelt in plan.some(VARIABLES, 5):
            plan.variables.append(Variable(plan.fresh("var"), type, plan.pick(OWNERS)))
            lines += _owned(plan.variables[-1].owners, f"{plan.variables[-1].name}: {spelt}")
        if plan.odds(0.3):
            plan.variables.append(Variable(plan.fresh("var"), f"bag {plan.pieces[0]}"))
            lines.append(f"{plan.variables[-1].name}: bag of {plan.pieces[0]} = []")
        return lines

    def _zone(self, kind: str, holds: tuple[str, ...], sight: str, owners: tuple[str, ...] = ()) -> Zone:
        self.plan.zones.append(Zone(self.plan.fresh(kind), kind, holds, sight, owners))
        return self.plan.zones[-1]

    def _sorted_decks(self) -> None:
        """Everyone sees which cards go into which deck, and then some are drawn blind from each."""
        plan = self.plan
        hand = self._zone(plan.pick(["bag", "row"]), ("Card",), "seen by owner", ("Player",))
        for test in plan.pick([("rank == 1", "rank == 2"), ("suit == red", "suit == blue", "suit == green")]):
            deck = self._zone(plan.pick(["pile", "pile", "bag"]), ("Card",), "hidden")
            self.sorting.append(f"move [c in Card where c.{test}] from box to {deck.name}")
            self.sorting += [f"shuffle {deck.name}"] * (deck.kind == "pile")
            self.sorting.append(f"deal 1 from {deck.name} to p{plan.between(1, plan.players)}.{hand.name}")

    def _term(self) -> Lines:
        plan = self.plan
        type = plan.pick(["number", "truth", plan.scalar(), f"list {plan.scalar()}", f"bag {plan.pick(plan.pieces)}"])
        parameters = {plan.fresh("a"): plan.scalar() for _ in range(plan.between(0, 2))}
        secrecy, needs_me = plan.pick([EVERYONE, EVERYONE, NOBODY]), plan.odds(0.4)
        known = tuple(Named(*each) for each in parameters.items())
        values, name = Values(plan, Here("term", needs_me, secrecy, locals=known)), plan.fresh("term")
        start = name + (f"({', '.join(parameters)}) =" if parameters else " =")
        if plan.odds(0.6):
            lines = [f"{start} {values.of(type)}"]
        else:
            bound = plan.scalar()
            inner = values.knowing("kept", bound)
            rows = [f"{inner.of(type)} if {inner.of('truth')}" for _ in range(plan.between(1, 2))]
            rows = [f"let kept = {values.of(bound)}", *rows, f"{inner.of(type)} otherwise"]
            lines = [start, *(f"    {row}" for row in rows)]
        plan.terms.append(Named(name, type, secrecy, tuple(parameters.values()), needs_me))
        return lines

    def _step(self) -> Lines:
        plan, name, here = self.plan, self.plan.fresh("step"), Here("step", True, ends=self.ends)
        takes = plan.pick([plan.scalar(), plan.pick(plan.zones)])
        if isinstance(takes, Zone):
            body = [*Statements(plan, here, 1).block(2), plan.pick(["show given", "deal up to 1 from given to box"])]
        else:
            body = Statements(plan, here.knowing("given", takes), 1).block()
        if plan.odds(0.4):
            values = Values(plan, here, 1)
            body = [f"if {values.of('truth')}: return {values.of('number')}", *body, f"return {values.of('number')}"]
            plan.with_results.add(name)
        plan.steps.append((name, takes))
        return under(f"step {name}(given)", body)

    def _action(self, offers: tuple[str, ...]) -> Lines:
        action = Action(self.plan, self.plan.fresh("act"), offers, self.ends)
        lines = action.lines()
        self.arguments[action.name] = tuple(action.arguments)
        (self.compound if offers else self.simple).append(action.name)
        if not offers and all(" from me." in line for line in action.spends if "spend " in line):
            self.simultaneous.append(action.name)
        return lines

    def _setup(self) -> Lines:
        plan, lines = self.plan, list(self.sorting)
        for zone in plan.zones:
            for piece in zone.holds[: 1 if zone.kind == "slot" else 2]:
                count = 1 if zone.kind == "slot" or len(zone.owners) > 1 else plan.between(1, 2 if zone.owners else 4)
                lines.append(f"deal up to {count} of {piece} from box to {'each ' * bool(zone.owners)}{zone.name}")
        return lines + (Statements(plan, Here("setup"), 1).block(2) if plan.odds(0.3) else [])

    def _flow(self) -> Lines:
        plan, lines = self.plan, []
        offers, outer = (*self.simple, *self.compound), tuple(each for each in self.ends if each != "turn")
        for _ in range(plan.between(1, 2)):
            name = plan.fresh("stage")
            self.phases.append(name)
            # What an action may end must be under way, so such a game makes all its choices within turns.
            between = Here("step" if "turn" in self.ends else "flow", ends=(*outer, name))
            between = evolve(between, offers=() if "turn" in self.ends else offers)
            turn = Statements(plan, Here("flow", True, offers=offers, ends=(*self.ends, name)), 1)
            choice = f"choose {', '.join(offers)}, idling"
            if self.simultaneous and plan.odds(0.3):
                players = f" as {turn.values().of('list Player')}" * plan.odds(0.4)
                choice = f"together{players}: choose {', '.join(self.simultaneous)}, wait"
            body = ["clock += 1", *turn.block(1) * plan.odds(0.3), choice, *turn.block(2) * plan.odds(0.4)]
            first = f" from {Values(plan, between).of('Player')}" * plan.odds(0.3)
            turns = under(f"take turns{' once' * plan.odds(0.1)}{first} until clock >= {plan.between(4, 12)}", body)
            extra = Statements(plan, between, 1).block(2) * (plan.odds(0.4) and "turn" not in self.ends)
            stage = under(f"phase {name}", ["clock = 0", *turns, *extra])
            lines += under("repeat 2 times", stage) if plan.odds(0.2) else stage
        return lines

    def _trigger(self) -> Lines:
        plan, zone = self.plan, self.plan.pick(self.plan.zones)
        offers = tuple(self.simple) if self.has_inner_choices and plan.odds(0.5) else ()
        here = Here("trigger", offers=offers)
        kind = plan.pick(["turn", "phase", "condition", "zone", "short", *["before", "after", "crossing"] * 2])
        edge, action = plan.pick(["start", "end"]), plan.pick([*self.simple, *self.compound])
        if kind == "turn":
            event = f"at {edge} of turn" + f" in {plan.pick(self.phases)}" * plan.odds(0.3)
            here = evolve(here, me=True, ends=self.ends)
        elif kind == "phase":
            event = f"at {edge} of {plan.pick(['game', 'main', *self.phases])}"
        elif kind == "before":
            event, offers = f"before {action}", offers if action in self.compound else ()
            here = Here("trigger", True, locals=self.arguments[action], offers=offers, ends=self.ends, cancels=True)
            if plan.steps and plan.odds(0.3):
                event, here = f"before {plan.pick(plan.steps)[0]}", Here("shortage", True, cancels=True)
        elif kind == "condition":
            event = f"when clock + player.number > {plan.between(2, 7)} for player in Player"
            here = here.knowing("player", "Player")
        elif kind == "after" and plan.steps and plan.odds(0.3):
            event, here = f"after {plan.pick(plan.steps)[0]}", Here("shortage", True)
        elif kind == "after":
            usable = tuple(each for each in self.arguments[action] if not (each.secrecy and self.has_inner_choices))
            event, here = f"after {action}", evolve(here, me=True, locals=usable, ends=self.ends)
        else:
            event, here = self._zone_event(kind, zone, here)
        if kind in ("condition", "crossing", "zone") and plan.odds(0.3):
            event, here = f"at once {event}", evolve(here, part="shortage", offers=())
        return under(f"{plan.fresh('trigger')}: {event}", _fuelled(Statements(plan, here, 1).block(2)))

    def _zone_event(self, kind: str, zone: Zone, here: Here) -> tuple[str, Here]:
        plan, watched = self.plan, zone.name
        if zone.owners and plan.odds(0.7):
            watched = f"whose.{zone.name}" + "[place]" * (len(zone.owners) > 1)
            for name, type in zip(["whose", "place"], zone.owners, strict=False):
                here = here.knowing(name, type)
        if kind == "zone":
            return f"when {watched} empties", here
        if len(zone.holds) == 1 and not (zone.sight and self.has_inner_choices):
            with_piece = here.knowing("it", zone.holds[0], NOBODY if zone.sight else EVERYONE)
        else:
            with_piece = here
        if kind == "crossing":
            return f"when it {plan.pick(['enters', 'leaves'])} {watched}", with_piece
        if zone.kind == "bag" and plan.odds(0.5):
            return f"when {watched} runs short of it", evolve(with_piece, part="shortage", offers=())
        return f"when {watched} runs short", evolve(here, part="shortage", offers=())

    def _scoring(self) -> Lines:
        plan = self.plan
        values = Values(plan, Here("scoring", True, plan.pick([EVERYONE, MOVER, NOBODY])), 3)
        winners = Values(plan, Here("scoring", secrecy=NOBODY)).of("list Player")
        ranking = f"{plan.pick(['highest', 'lowest'])} wins" + f", then most {values.of('number')}" * plan.odds(0.5)
        return [
            "awarded won",
            *(f"{plan.fresh('line')} = {values.of('number')}" for _ in range(plan.between(0, 2))),
            *[f"{plan.fresh('line')} = {values.of('number')} / finished"] * plan.odds(0.2),
            f"won by {winners}" if plan.odds(0.2) else ranking,
            *["teams by me.number % 2"] * plan.odds(0.2),
            *[f"measure gauge = {values.of('number')}"] * plan.odds(0.3),
            *[f"estimate {values.of('number')}"] * plan.odds(0.2),
        ]


def _fuelled(body: Lines) -> Lines:
    """So that rules which set each other off come to an end."""
    return under("if fuel > 0", ["fuel -= 1", *body])


def _owned(owners: tuple[str, ...], line: str) -> Lines:
    return under(f"each {owners[0]}", _owned(owners[1:], line)) if owners else [line]

"""Write blocks of statements. Most are guarded, so that a game seldom stops early on an error in play."""

from __future__ import annotations

from attrs import evolve, frozen

from tests.hardening.programs.plan import EVERYONE, MOVER, NOBODY, Here, Plan, Zone
from tests.hardening.programs.values import RECKLESS, Values

Lines = list[str]
ORDERED = ("pile", "row")
STATES = {"Die": ("pips", "number"), "Disc": ("lit", "truth")}


def under(header: str, lines: Lines) -> Lines:
    return [f"{header}:", *(f"    {line}" for line in lines)]


@frozen
class Statements:
    plan: Plan
    here: Here
    depth: int = 2
    # A zone that most of these statements are about.
    focus: Zone | None = None

    def values(self, secrecy: int = EVERYONE, depth: int = 2, chance: bool = False) -> Values:
        return Values(self.plan, evolve(self.here, secrecy=secrecy, chance=chance), depth)

    def at(self, here: Here | None = None, **changes: object) -> Statements:
        return Statements(self.plan, evolve(here or self.here, **changes), self.depth - 1, self.focus)

    def block(self, most: int = 3) -> Lines:
        plan, writer, lines = self.plan, self, []
        for _ in range(plan.between(1, most)):
            if plan.odds(0.2):
                name, secrecy = plan.fresh("v"), writer._secrecy()
                type = plan.pick([plan.scalar(), f"list {plan.scalar()}", f"bag {plan.pick(plan.pieces)}"])
                lines.append(f"let {name} = {writer.values(secrecy, 3, True).of(type)}")
                if secrecy and plan.odds(0.3):
                    lines, secrecy = [*lines, f"show {name}"], EVERYONE
                writer = evolve(writer, here=writer._past(secrecy).knowing(name, type, secrecy))
            lines += writer.statement()
        return lines

    def _secrecy(self) -> int:
        """In the flow, a trigger may ask for a decision after any move, so a secret cannot be kept there."""
        return NOBODY if self.here.part not in ("flow", "setup") and self.plan.odds(0.4) else EVERYONE

    def _past(self, secrecy: int) -> Here:
        return evolve(self.here, offers=()) if secrecy else self.here

    def statement(self) -> Lines:
        ways = [*[self.movement] * 7, *[self._handling] * 3, *[self._assignment] * 2]
        ways += [self._chosen_zone, self._pick]
        ways += [self.shuffle_away, self._assignment_to_each]
        ways += [self._telling, self._turn_order, self._step, self._effect, self._choice, self._leaving]
        ways += (
            [self._if, self._if, self._for, self._repeat, self._as, self._ask, self._tally] if self.depth > 0 else []
        )
        return self.plan.one_way(*ways) or []

    def _zone(self, zones: list[Zone]) -> Zone:
        return self.focus if self.focus in zones and self.plan.odds(0.6) else self.plan.pick(zones)

    def _pinned(self, zone: Zone) -> str:
        owners = [self._secret_local(type) for type in zone.owners]
        return self.values(depth=1).reference(zone, *owners)

    def _secret_local(self, type: str) -> str | None:
        names = [each.name for each in self.here.locals if each.type == type and each.secrecy]
        return self.plan.pick(names) if names and self.plan.odds(0.7) else None

    def _guarded(self, conditions: list[str], line: str) -> Lines:
        return (
            under(f"if {' and '.join(conditions)}", [line]) if conditions and not self.plan.odds(RECKLESS) else [line]
        )

    def movement(self) -> Lines | None:
        plan, target = self.plan, self._zone(self.plan.zones)
        source = self._zone([zone for zone in plan.zones if set(zone.holds) & set(target.holds)])
        piece = plan.pick([each for each in source.holds if each in target.holds])
        fits, values = set(source.holds) <= set(target.holds), self.values(plan.pick([EVERYONE, NOBODY]))
        origin, goal = self._pinned(source), self._pinned(target)
        room = [f"count({goal}) == 0"] if target.kind == "slot" else []
        if plan.odds(0.12):
            goal, room, fits = "box", [], True
        elif plan.odds(0.15):
            source, origin, fits = Zone("box", "bag", (), "hidden", ()), "box", False
        to = f"to {'bottom of ' * (target.kind == 'pile' and goal != 'box' and plan.odds(0.3))}{goal}"
        which = "" if fits and plan.odds(0.8) else f" of {plan.pick([piece, values.of(piece)])}"
        dealable, one, several = source.kind == "bag" or not which, values.of(piece), target.kind != "slot"
        amount = f"({values.of('number')} % 3)"
        sources = f"each {source.name}" if source.owners and plan.odds(0.3) else origin

        def to_each() -> Lines | None:
            if not (target.owners and dealable and several and goal != "box"):
                return None
            start = f" starting with {values.of(target.owners[0])}" * (len(target.owners) == 1 and plan.odds(0.4))
            how = plan.pick([f"up to {amount}{which}", f"up to 1{which}", f"all{which.removeprefix(' of')}"])
            return [f"deal {how} from {origin} to each {target.name}{start}"]

        def by_position() -> Lines | None:
            at = values.of("number") if plan.odds(0.5) else "0"
            line = f"move {origin}[1 + {at} % count({origin})] {to}"
            return self._guarded([*room, f"count({origin}) > 0"], line) if fits and source.kind in ORDERED else None

        def plainly(line: str, condition: str) -> Lines | None:
            return self._guarded([*room, condition], line)

        return plan.one_way(
            lambda: self._guarded(room, f"move up to {one} from {origin} {to}"),
            lambda: plainly(f"move {one} from {origin} {to}", f"count({origin}, {one}) > 0"),
            lambda: plainly(f"deal 1 from {origin} {to}", f"count({origin}) > 0") if fits else None,
            lambda: self._guarded(room, f"deal up to 1{which} from {origin} {to}") if dealable else None,
            lambda: [f"deal up to {amount}{which} from {origin} {to}"] if dealable and several else None,
            lambda: [f"move up to {values.of(f'bag {piece}')} from {sources} {to}"] if several else None,
            lambda: self._named_pieces(values, piece, origin, to) if several and origin != "box" else None,
            lambda: [f"move {sources} {to}"] if fits and several else None,
            lambda: self._guarded(room, f"move {origin} {to}") if fits and source.kind == "slot" else None,
            lambda: [f"move all {plan.pick([piece, one])}{f' from {sources}' * plan.odds(0.8)} {to}"] * several,
            to_each,
            by_position,
        )

    def _named_pieces(self, values: Values, piece: str, origin: str, to: str) -> Lines:
        pieces = values.of(f"{self.plan.pick(['bag', 'list'])} {piece}")
        return self._guarded([f"{pieces} within {origin}"], f"move {pieces} from {origin} {to}")

    def shuffle_away(self) -> Lines | None:
        """Shuffle a zone in the open, and put its pieces where their order is hidden."""
        plan = self.plan
        ordered = [zone for zone in plan.zones if zone.kind in ORDERED]
        pairs = [(a, b) for a in ordered for b in ordered if b.sight and not a.sight and set(a.holds) <= set(b.holds)]
        if not pairs:
            return None
        source, target = plan.pick(pairs)
        origin, goal = self._pinned(source), self._pinned(target)
        ways = [f"move {origin} to {goal}"] * 2 + [f"deal up to 3 from {origin} to {goal}"]
        ways += [f"move {origin} to bottom of {goal}"] * (target.kind == "pile")
        ways += [f"swap {origin} with {goal}"] * ((source.kind, source.holds) == (target.kind, target.holds))
        return [f"deal up to 3 from {goal} to {origin}"] * (source.holds == target.holds) + [
            f"shuffle {origin}",
            plan.pick(ways),
        ]

    def _handling(self) -> Lines | None:
        plan, zone, values = self.plan, self._zone(self.plan.zones), self.values(depth=1)
        one, piece = self._pinned(zone), plan.pick(zone.holds)
        whole = f"each {zone.name}" if zone.owners and plan.odds(0.3) else one
        named, twins = (
            values.of(piece),
            [each for each in plan.zones if (each.kind, each.holds) == (zone.kind, zone.holds)],
        )
        selections = [([], whole), ([], whole), ([f"{named} in {one}"], f"{named} in {one}")]
        if zone.kind in ORDERED:
            selections += [([f"count({one}) > {at - 1}"], f"{one}[{at}]") for at in (1, 2)]
        conditions, selected = plan.pick(selections)

        def restate() -> Lines | None:
            if piece not in STATES:
                return None
            name, type = STATES[piece]
            value = self.values(plan.pick([EVERYONE, NOBODY])).of(type)
            value = f"(1 + {value} % 3)" if type == "number" else value
            return self._guarded(conditions, plan.pick([f"roll {selected}", f"set {name} of {selected} to {value}"]))

        def hint() -> Lines | None:
            test = values.knowing("c", piece).of("truth") if len(zone.holds) == 1 else f"c in {piece}"
            if plan.odds(0.3):
                return under(f"if count(c in {one} where {test}) == 0", [f"show no c in {one} where {test}"])
            return None if zone.kind == "bag" else [f"point out c in {one} where {test}"]

        told = values.reference(zone)
        audience = plan.pick(["", f" to {values.of('Player')}", f" to {values.of('list Player')}"])
        return plan.one_way(
            lambda: [f"shuffle {whole}"] if zone.kind in ORDERED else None,
            lambda: [f"swap {one} with {self._pinned(plan.pick(twins))}"],
            lambda: [f"rotate each {zone.name} by {values.of('number')}"] if len(zone.owners) == 1 else None,
            lambda: self._guarded(conditions, f"show {selected}{audience}"),
            lambda: [f"show {told}", f'say "It holds {{{told}}}."'],
            restate,
            restate,
            hint,
        )

    def _assignment(self) -> Lines:
        plan, variable, values = self.plan, self.plan.pick(self.plan.variables), self.values(depth=3, chance=True)
        target = f"each {variable.name}" if variable.owners and plan.odds(0.2) else values.reference(variable)
        if variable.type == "number":
            return [f"{target} {plan.pick(['=', '+=', '-='])} {values.of('number')} % 7"]
        if variable.type.startswith("list"):
            return [f"{target} = distinct({values.of(variable.type)})"]
        return [f"{target} = {values.of(variable.type)}"]

    def _assignment_to_each(self) -> Lines | None:
        """Every owner's variable gets a value that is made from those of all the owners."""
        plan = self.plan
        owned = [each for each in plan.variables if each.owners and each.type in ("number", "truth")]
        if not owned:
            return None
        variable = plan.pick(owned)
        every, one = f"each {variable.name}", self.values(depth=1).reference(variable)
        if variable.type == "truth":
            return [f"{every} = not {plan.pick([one, f'any({every})', f'all({every})'])}"]
        read = plan.pick([one, f"sum({every})", f"count(x for x in {every} where x > 1)"])
        return [f"{every} {plan.pick(['=', '+=', '-='])} (1 + {read}) % 7"]

    def _telling(self) -> Lines:
        plan, values = self.plan, self.values(depth=3)
        type = plan.pick([plan.scalar(), f"list {plan.scalar()}", f"bag {plan.pick(plan.pieces)}"])
        players = values.inner.of(plan.pick(["Player", "list Player", "maybe Player"]))
        return [
            plan.pick([f'say "See {{{values.of(type)}}}."', f"award {values.of('number')} % 9 to {players} for won"])
        ]

    def _turn_order(self) -> Lines | None:
        verb = self.plan.pick(
            ["skip", "give turn to", "give extra turn to", "reinstate", "reinstate", "eliminate", "reverse turns"]
        )
        player = self._secret_local("Player") or self.values(depth=1).of("Player")
        return [verb if verb == "reverse turns" else f"{verb} {player}"]

    def _step(self) -> Lines | None:
        if not self.plan.steps or not self.here.me or self.here.part == "shortage":
            return None
        name, takes = self.plan.pick(self.plan.steps)
        use = f"{name}({self._pinned(takes) if isinstance(takes, Zone) else self.values().of(takes)})"
        if name in self.plan.with_results and self.plan.odds(0.7):
            return under(f"if {self.values().of('truth')} {self.plan.pick(['and', 'or'])} {use} > 1", ['say "So."'])
        return [use]

    def _effect(self) -> Lines | None:
        here, plan = self.here, self.plan
        if "Gem" not in plan.pieces or not here.me or here.part in ("setup", "shortage", "step", "effect"):
            return None
        return None if plan.effects_choose and not here.offers else [f"do effect of {self.values().of('Gem')}"]

    def _choice(self) -> Lines | None:
        if not self.here.offers or not self.here.me:
            return None
        return [f"choose {', '.join(self.plan.some(self.here.offers, 3))}, wait"]

    def _ask(self) -> Lines | None:
        plan, values = self.plan, self.values(depth=1)
        if not self.here.offers or not self.here.me:
            return None
        name, type = plan.fresh("x"), plan.scalar()
        guard = [f"require {values.knowing(name, type).of('truth')}"] * plan.odds(0.4)
        body = [*guard, *self.at(self.here.knowing(name, type)).block(2)]
        option = under(f"{plan.fresh('option')}({name} in {values.of(f'list {type}')})", body)
        player = f" ({values.of('Player')})" * plan.odds(0.6)
        return under(f'ask{player} "Is it {{{values.of("number")}}}?"', [*option, "decline"])

    def _pick(self) -> Lines | None:
        plan, values, zone = self.plan, self.values(depth=1), self._zone(self.plan.zones)
        source = self.values(MOVER, 0).readable(zone) if self.here.offers and self.here.me else None
        if not source:
            return None
        name, is_secret = plan.fresh("lot"), self.here.part != "flow" and plan.odds(0.5)
        size = plan.pick(["", "2", "1..2", "at least 1", f"({values.of('number')} % 3)"])
        asking = f'let {"secret " * is_secret}{name} = ask "Which?" to {plan.fresh("pick")} {size} from {source}'
        return under("if clock >= 0", [asking, f"move up to {name} from {source} to box"])

    def _chosen_zone(self) -> Lines | None:
        plan, one = self.plan, self._zone(self.plan.zones)
        other = plan.pick([each for each in plan.zones if each.holds == one.holds])
        chosen = f"({self._pinned(one)} if {self.values(self._secrecy()).of('truth')} else {self._pinned(other)})"
        if plan.odds(0.5):
            return [plan.pick([f"deal up to 1 from {chosen} to box", f"show {chosen}"])]
        name = plan.fresh("zone")
        return under(
            "if clock >= 0", [f"let {name} = {chosen}", *self._assignment(), f"deal up to 1 from {name} to box"]
        )

    def _tally(self) -> Lines | None:
        """A variable of the block's own, which is changed on both sides of whatever comes between."""
        name, values = self.plan.fresh("tally"), self.values(depth=1)
        if self.here.part not in ("flow", "step", "trigger", "effect"):
            return None
        between = self.at(self.here.knowing(name, "number")).block(2)
        change = f"{name} += {values.of('number')} % 5"
        return under("if clock >= 0", [f"variable {name} = 1", change, *between, change, f'say "Tally {{{name}}}."'])

    def _leaving(self) -> Lines | None:
        plan, here = self.plan, self.here
        ways = [f"end {name}" for name in here.ends if name != "game" or plan.odds(0.3)] + ["cancel"] * 4 * here.cancels
        if not ways:
            return None
        line = plan.pick(ways)
        if line == "end game" and plan.odds(0.5):
            line += f" won by {self.values().of(plan.pick(['Player', 'list Player']))}"
        test = f"clock % {plan.between(2, 4)} == 1 and clock > 1"
        return under(f"if {test}" + f" and {self.values().of('truth')}" * plan.odds(0.3), [line])

    def _if(self) -> Lines:
        secrecy = self._secrecy()
        inner, values = self.at(self._past(secrecy)), self.values(secrecy, 3, True)
        lines = under(f"if {values.of('truth')}", inner.block(2))
        if self.plan.odds(0.2):
            lines += under(f"elif {values.of('truth')}", inner.block(1))
        return lines + (under("else", inner.block(1)) if self.plan.odds(0.4) else [])

    def _for(self) -> Lines:
        plan, secrecy = self.plan, self._secrecy()
        name, type, values = plan.fresh("x"), plan.scalar(), self.values(secrecy, 1)
        test = f" where {values.knowing(name, type).of('truth')}" * plan.odds(0.3)
        inner = self.at(self._past(secrecy).knowing(name, type, secrecy))
        return under(f"for {name} in {values.of(f'list {type}')}{test}", inner.block(2))

    def _repeat(self) -> Lines:
        plan, test = self.plan, self.values().of("truth")
        if plan.odds(0.5):
            return under(f"repeat ({self.values().of('number')} % 3) times", self.at().block(2))
        header = plan.pick([f"repeat while fuel > 0 and {test}", f"repeat until fuel <= 0 or {test}"])
        return under(header, ["fuel -= 4", *self.at().block(2)])

    def _as(self) -> Lines:
        return under(f"as {self.values().of('Player')}", self.at(me=True).block(2))

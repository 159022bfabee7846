"""Write an action: its arguments, its head and its body."""

from __future__ import annotations

from attrs import Factory, define, evolve

from tests.hardening.programs.plan import EVERYONE, MOVER, NOBODY, Here, Named, Plan, Zone
from tests.hardening.programs.statements import Lines, Statements, under
from tests.hardening.programs.values import CONSTANTS, Values


@define
class Action:
    """`offers` are the actions that it may lead to, and `ends` what it may end."""

    plan: Plan
    name: str
    offers: tuple[str, ...]
    ends: tuple[str, ...]
    arguments: list[Named] = Factory(list)
    spends: Lines = Factory(list)
    secrecy: int = EVERYONE
    parameters: list[str] = Factory(list)
    # The lists of the arguments that are always asked for: while one is empty, the action has no move.
    lists: list[str] = Factory(list)

    def lines(self) -> Lines:
        plan, focus = self.plan, None
        self.secrecy = plan.pick([EVERYONE, MOVER, MOVER])
        if plan.odds(0.15):
            self._arguments_that_read_alike()
        elif not self.offers and plan.odds(0.25):
            focus = self._secret_owner()
        else:
            for _ in range(plan.pick([0, 1, 1, 1, 2])):
                self._any_argument()
        guards = self._guard_that_needs_an_argument() if self.lists and plan.odds(0.3) else []
        guards += [line for _ in range(plan.pick([0, 0, 1, 1, 2])) for line in self._guard()]
        self.spends += self._spend_of_a_number() if plan.odds(0.15) else []
        plan.askable[self.name] = self.secrecy > EVERYONE
        here = Here("action", True, locals=tuple(self.arguments), offers=self.offers, ends=self.ends)
        writer = Statements(plan, here, focus=focus)
        body = writer.block() + ((plan.odds(0.2) and writer.shuffle_away()) or [])
        if self.offers:
            body += [f"choose wait, {plan.pick([*self.offers, self.name])}"] * plan.odds(0.7)
        header = self.name + f"({', '.join(self.parameters)})" * bool(self.parameters)
        return under(header, [*guards, *self.spends, *body])

    @property
    def head(self) -> Values:
        known = tuple(evolve(each, secrecy=self.secrecy) for each in self.arguments)
        return Values(self.plan, Here("head", True, self.secrecy, locals=known))

    def _add(self, type: str, among: str, *, secret: bool, when: str = "", filtered: bool = False) -> str:
        plan, name = self.plan, self.plan.fresh("arg")
        spelt = f"{'secret ' * secret}{name} in {among}"
        spelt += f" where {self.head.knowing(name, type).of('truth')}" * filtered + f" when {when}" * bool(when)
        if is_defaulted := bool(when) and not type.startswith("bag") and plan.odds(0.3):
            spelt += f" else {Values(plan, Here('head', True), 1).of(type)}"
        self.parameters.append(spelt + ' because "not that"' * plan.odds(0.2))
        self.arguments.append(
            Named(name, f"maybe {type}" if when and not is_defaulted else type, NOBODY if secret else EVERYONE)
        )
        self.lists += [among] * (not when)
        return name

    def _may_be_secret(self) -> bool:
        return not self.offers and self.plan.odds(0.3)

    def _any_argument(self) -> None:
        plan, head, secret = self.plan, self.head, self._may_be_secret()
        zone = plan.pick([each for each in plan.zones if len(each.holds) == 1] or plan.zones)
        spent = len(zone.holds) == 1 and plan.odds(0.6) and evolve(head, depth=1).readable(zone)
        if not spent and plan.odds(0.2):
            when = head.of("truth") if plan.odds(0.2) else ""
            self._add("list Cell", head.groups_of_cells(), secret=secret, when=when, filtered=plan.odds(0.3))
            return
        if not spent:
            type, when = plan.scalar(), head.of("truth") if plan.odds(0.15) else ""
            self._add(type, head.of(f"list {type}"), secret=secret, when=when, filtered=plan.odds(0.3))
            return
        type, among = zone.holds[0], spent
        if plan.odds(0.4):
            type, among = f"bag {type}", f"parts({spent}, {plan.between(1, 2)})"
        name = self._add(type, among, secret=secret, filtered=plan.odds(0.3))
        targets = [each for each in plan.zones if zone.holds[0] in each.holds and each.kind != "slot"]
        goal = Values(plan, Here("head", True), 1).reference(plan.pick(targets)) if targets else "box"
        spend = [f"spend {name} from {spent} to {goal}"]
        self.spends += (under(f"if {head.of('truth')}", spend) if plan.odds(0.25) else spend) * plan.odds(0.7)

    def _spend_of_a_number(self) -> Lines:
        plan, values = self.plan, Values(self.plan, Here("head", True), 1)
        numbers = [each for each in plan.variables if each.type == "number"]
        if not numbers:
            return []
        source, target = (values.reference(plan.pick(numbers)) for _ in range(2))
        spend = [f"spend {values.of('number')} % 3 from {source}" + f" to {target}" * plan.odds(0.4)]
        return under(f"if {values.of('truth')}", spend) if plan.odds(0.4) else spend

    def _arguments_that_read_alike(self) -> None:
        """Bags, single pieces and arguments that may be left out, all of the same faces, side by side."""
        plan, piece = self.plan, self.plan.pick(self.plan.pieces)
        one, other = plan.pick(CONSTANTS[piece]), plan.pick(CONSTANTS[piece])
        tests = ["clock % 2 == 0"]
        for _ in range(plan.between(2, 3)):
            when, secret = plan.pick(tests[-2:]) if plan.odds(0.5) else "", self._may_be_secret()
            if plan.odds(0.5):
                name = self._add(f"bag {piece}", f"parts(2 of {one})", secret=secret, when=when)
                tests += [f"{name} == none"] if when else [f"count({name}) == {size}" for size in (0, 1)]
            else:
                name = self._add(piece, f"[{one}, {other}]", secret=secret, when=when)
                tests += [f"{name} == {'none' if when else one}"]

    def _secret_owner(self) -> Zone | None:
        """A secret argument that picks a player or a place, and the zone whose owner it may be."""
        plan = self.plan
        zone = plan.pick([each for each in plan.zones if each.owners] or [None])
        type = plan.pick(zone.owners) if zone else "Player"
        self._add(type, "others" if type == "Player" and plan.odds(0.5) else type, secret=True)
        return zone

    def _guard_that_needs_an_argument(self) -> Lines:
        """It does not read the argument, but can be worked out only if that has something to be."""
        plan = self.plan
        share, name = f"6 / count({plan.pick(self.lists)})", plan.fresh("h")
        return plan.pick(
            [
                [f"require {share} >= 0"],
                [f"let {name} = {share}", f"require {name} >= 0"],
                under(f"if {share} > 6", ["require fancy"]),
            ]
        )

    def _guard(self) -> Lines:
        plan, head = self.plan, self.head
        lines, applies = [], head.of("truth")
        if plan.odds(0.5):
            name, type = plan.fresh("h"), plan.scalar()
            lines, head = [f"let {name} = {head.of(type)}"], head.knowing(name, type)
        reason = f' because "there is {{{head.inner.of(plan.scalar())}}}"' * plan.odds(0.4)
        lines.append(f"require {head.of('truth')} or {head.of('truth')}{reason}")
        return under(f"if {applies}", lines) if plan.odds(0.4) else lines

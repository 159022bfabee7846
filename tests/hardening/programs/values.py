"""Write a value of a given type. Each compound is in brackets, which also lets a failing program be cut down."""

from __future__ import annotations

from attrs import evolve, frozen

from tests.hardening.programs.plan import EVERYONE, MOVER, NOBODY, PIECES, PLACES, Here, Plan, Variable, Zone

CONSTANTS = {
    "number": ("0", "1", "1", "2", "2", "3", "5", "size"),
    "truth": ("yes", "no", "fancy"),
    "Suit": ("red", "blue", "Suit.green"),
    "Spot": ("Spot[1]", "Spot[2]", "Spot[3]"),
    "Cell": ("a1", "Cell.b1", "Cell.a2", "Cell.b2"),
    "Town": ("york", "hull", "bath"),
    "Card": ("red1", "red2", "blue1", "blue2", "green1"),
    "Gem": ("ruby", "opal", "jade"),
    "Die": ("die(1)", "die(2)", "die(3)"),
    "Disc": ("disc(p1)", "disc(p1, yes)"),
}
FIELDS = {
    "number": (
        *(("Card", "rank"), ("Card", "points"), ("Gem", "worth"), ("Die", "pips"), ("Town", "people")),
        *(("Cell", "row"), ("Cell", "column"), ("Player", "number"), ("Spot", "number"), ("Suit", "number")),
        ("Player", "score.won"),
    ),
    "truth": (("Disc", "lit"), ("Player", "eliminated")),
    "Suit": (("Card", "suit"),),
    "Player": (("Disc", "owner"),),
}
# How often a value is left open to an error in play, or reads what it may not.
RECKLESS = 0.004


@frozen
class Values:
    plan: Plan
    here: Here
    depth: int = 2

    @property
    def inner(self) -> Values:
        return evolve(self, depth=self.depth - 1)

    @property
    def repeatable(self) -> Values:
        """For a value that is written twice, and must be the same both times."""
        return evolve(self.inner, here=evolve(self.here, chance=False))

    def knowing(self, name: str, type: str) -> Values:
        return evolve(self, here=self.here.knowing(name, type, self.here.secrecy))

    def of(self, type: str) -> str:
        form, _, item = type.rpartition(" ")
        compound = {"list": self._list, "bag": self._bag, "maybe": self._maybe, "": self._scalar}[form]
        if self.depth > 0 and self.plan.odds(self.plan.intricacy):
            ways = [lambda: compound(item)] * 5 + [lambda: self._term(type), lambda: self._either(type)]
            if made := self.plan.one_way(*ways):
                return made
        return self._local(type) or self._variable(type) or self._plain(form, item)

    def reference(self, store: Zone | Variable, owner: str | None = None, place: str | None = None) -> str:
        if not store.owners:
            return store.name
        first, *others = store.owners
        if owner is None:
            owner = "me" if first == "Player" and self.here.me and self.plan.odds(0.6) else self.inner.of(first)
        return f"{owner}.{store.name}" + "".join(f"[{place or self.inner.of(other)}]" for other in others)

    def readable(self, zone: Zone) -> str | None:
        if not zone.sight or self.here.secrecy == NOBODY or self.plan.odds(RECKLESS):
            return self.reference(zone)
        if self.here.secrecy == MOVER and self.here.me and "seen by" in zone.sight and "p1" not in zone.sight:
            if "others" not in zone.sight:
                return self.reference(zone, "me")
            return self.reference(zone, "(me + 1)") if self.plan.players > 1 else None
        return None

    def _contents(self, piece: str, *kinds: str) -> str | None:
        zones = [zone for zone in self.plan.zones if zone.holds == (piece,) and (not kinds or zone.kind in kinds)]
        return self.plan.one_way(*(lambda zone=zone: self.readable(zone) for zone in zones))

    def _local(self, type: str) -> str | None:
        names = [each.name for each in self.here.locals if each.type == type and each.secrecy <= self.here.secrecy]
        names += ["me"] * (type == "Player" and self.here.me)
        return self.plan.pick(names[-3:]) if names and self.plan.odds(0.8) else None

    def _variable(self, type: str) -> str | None:
        fitting = [each for each in self.plan.variables if each.type == type and (self.depth > -1 or not each.owners)]
        return self.reference(self.plan.pick(fitting)) if fitting and self.plan.odds(0.6) else None

    def _plain(self, form: str, item: str) -> str:
        plan = self.plan
        if not form:
            return f"p{plan.between(1, plan.players)}" if item == "Player" else plan.pick(CONSTANTS[item])
        if item in PIECES and form != "maybe" and self.depth > -1 and (zone := self._contents(item)):
            return f"(1 of {zone})" if form == "bag" else f"[x for x in {zone}]"
        if form == "bag":
            return f"({plan.between(0, 2)} of {self._plain('', item)})"
        if form == "list":
            return {"number": "(1..3)", "truth": "[yes, no]"}.get(item, item)
        return self._plain("", item)

    def _term(self, type: str) -> str | None:
        here = self.here
        terms = [
            term
            for term in self.plan.terms
            if term.type == type and term.secrecy <= here.secrecy and term.needs_me <= here.me
        ]
        if not terms:
            return None
        term = self.plan.pick(terms)
        return term.name + (f"({', '.join(map(self.inner.of, term.parameters))})" if term.parameters else "")

    def _either(self, type: str) -> str:
        return f"({self.inner.of(type)} if {self.inner.of('truth')} else {self.inner.of(type)})"

    def _scalar(self, type: str) -> str | None:
        plan, of = self.plan, self.inner.of
        own = {"number": self._number, "truth": self._truth}.get(type, lambda: self._thing(type))
        fields = [each for each in FIELDS.get(type, ()) if each[0] in (*PLACES, *plan.pieces)]

        def field() -> str | None:
            owner, name = plan.pick(fields) if fields else (None, None)
            return owner and f"({of(owner)}.{name})"

        def made_sure() -> str:
            # Adding to a list is what drops `or none` from the type.
            value, plain = self.repeatable._maybe(type), self._plain("", type)
            return value if plan.odds(RECKLESS) else f"([{plain}] + ({value} if {value} != none else {plain}))[2]"

        def drawn() -> str | None:
            return f"random({of(f'list {type}')} + [{self._plain('', type)}])" if self.here.chance else None

        def defaulted() -> str | None:
            return None if type == "truth" else f"(first({of(f'list {type}')}) or {of(type)})"

        return plan.one_way(
            own, own, own, own, field, field, made_sure, defaulted, drawn, lambda: self._from_a_pair(type)
        )

    def _part(self, type: str) -> str:
        value = self.inner.of(type)
        return f"({value} % {self.plan.pick(['3', '-2'])})" if type == "number" else value

    def _from_a_pair(self, type: str) -> str:
        other = self.plan.scalar()
        first, second = (f"({self._part(type)}, {self._part(other)})" for _ in range(2))
        return self.plan.one_way(
            lambda: f"({first}.first)",
            lambda: f"(({self._part(other)}, {self._part(type)}).second)",
            lambda: f"(({first} if {self.inner.of('truth')} else {second}).first)",
            lambda: f"(reachable(at from {first} through [{second}])[1].first)",
            lambda: f"({first} {self.plan.pick(['==', '<'])} {second})" if type == "truth" else None,
        )

    def _number(self) -> str | None:
        plan, of = self.plan, self.inner.of
        piece = plan.pick(plan.pieces)
        zone = plan.pick(plan.zones)
        counted = "count hidden" not in zone.sight or self.here.secrecy == NOBODY
        return plan.one_way(
            lambda: f"({of('number')} {plan.pick('+-+-*')} {of('number')})",
            lambda: f"({of('number')} reduced by {of('number')})",
            lambda: f"({of('number')} {plan.pick('/%')} {plan.pick(['2', '3', '-2'])})",
            lambda: f"({of('number')} {plan.pick('/%')} (1 + abs({of('number')})))",
            lambda: f"{plan.pick(['min', 'max'])}({of('number')}, {of('number')})",
            lambda: f"{plan.pick(['abs', '-'])}({of('number')})",
            lambda: f"count({of(f'list {plan.scalar()}')})",
            lambda: f"count({of(f'bag {piece}')}{plan.pick(['', f', {of(piece)}', f', {piece}'])})",
            lambda: f"count({self.reference(zone)})" if counted else None,
            lambda: f"count(each {zone.name})" if counted and zone.owners else None,
            lambda: (held := self.readable(zone)) and f"count({held}, {plan.pick(zone.holds)})",
            lambda: f"count(box, {piece})",
            lambda: f"sum({of('list number')})",
            lambda: f"copies({of(piece)})",
            self._longest_path,
        )

    def _longest_path(self) -> str:
        of, road = self.inner.of, self.plan.fresh("road")
        roads = self.plan.pick(["Road", f"joins({of('Town')})"])
        counted = self.plan.pick([road, f"abs({of('number')} % 5) + {road}.start.people"])
        query = f"{counted} for {road} in {roads} where {of('Town')} in {road}.ends or {of('truth')}"
        return self.plan.one_way(
            lambda: f"longest_path({query})",
            lambda: f"longest_path([{query}], {of('list Town')})",
            lambda: f"longest_path(touching({of('Cell')}, Side), touching({of('Cell')}, Corner))",
            lambda: f"longest_path(touching(Isle[1 + {of('number')} % 7], Shore))",
        )

    def _truth(self) -> str | None:
        plan, of = self.plan, self.inner.of
        piece, type = plan.pick(plan.pieces), plan.scalar()
        ordered, zone = plan.pick(["number", "number", "number", "Suit", "Spot"]), plan.pick(plan.zones)
        compared = plan.pick([type, type, f"bag {piece}", f"list {type}", f"maybe {type}"])
        return plan.one_way(
            lambda: f"({of(ordered)} {plan.pick(['<', '<=', '>', '>=', '==', '!='])} {of(ordered)})",
            lambda: f"({of(compared)} {plan.pick(['==', '!='])} {of(compared)})",
            lambda: f"({of('truth')} {plan.pick(['and', 'or'])} {of('truth')})",
            lambda: f"(not {of('truth')})",
            lambda: f"({of(type)} {plan.pick(['in', 'not in'])} {of(f'list {type}')})",
            lambda: f"({of(piece)} in {of(f'bag {piece}')})",
            lambda: (held := self.readable(zone)) and f"({of(plan.pick(zone.holds))} in {held})",
            lambda: f"({of(f'bag {piece}')} within {of(f'bag {piece}')})",
            lambda: f"{plan.pick(['any', 'all'])}({self._query('truth')})",
            lambda: f"any({of(f'list {type}')})",
            lambda: f"({of(f'maybe {type}')} == none)",
            self._can,
        )

    def _can(self) -> str | None:
        here, plan = self.here, self.plan
        names = [name for name, secret in plan.askable.items() if not secret or here.secrecy > EVERYONE]
        if not names or here.part == "term":
            return None
        name = plan.pick(names)
        if here.secrecy == NOBODY or not plan.askable[name]:
            return f"({self.inner.of('Player')} can {name})"
        return f"(can {name})" if here.me else None

    def _thing(self, type: str) -> str | None:
        of = self.inner.of
        ways = {
            "Player": lambda: f"({of('Player')} {self.plan.pick('+-')} {of('number')})",
            "Card": lambda: f"card({of('Suit')}, 1 + {of('number')} % 2)",
            "Die": lambda: f"die(1 + {of('number')} % 3)",
            "Disc": lambda: f"disc({of('Player')}, {of('truth')})",
        }
        return ways[type]() if type in ways else None

    def _maybe(self, type: str) -> str:
        plan, of = self.plan, self.inner.of
        shown = [zone for zone in plan.zones if zone.holds == (type,) and "top shown" in zone.sight]
        own = {
            "number": lambda: plan.pick(
                [f"{plan.pick(['min', 'max'])}({of('list number')})", f"position({of('Player')}, {of('list Player')})"]
            ),
            "Cell": lambda: plan.pick(
                [
                    f"({of('Cell')} + {plan.pick(['north', 'east', 'southwest'])})",
                    f"Cell[{of('number')}, 1]",
                    f"offset({of('Cell')}, {of('number')} % 3, {plan.between(-1, 1)})",
                ]
            ),
            "Spot": lambda: f"({of('Spot')} + {of('number')})",
            "Suit": lambda: f"({of('Suit')} - 1)",
        }
        made = plan.one_way(
            lambda: f"{plan.pick(['first', 'first', 'last', 'sole'])}({of(f'list {type}')})",
            lambda: own[type]() if type in own else None,
            lambda: self._contents(type, "slot"),
            lambda: (pile := self._contents(type, "pile")) and f"top({pile})",
            lambda: f"top({self.reference(plan.pick(shown))})" if shown else None,
            lambda: self._variable(f"maybe {type}"),
        )
        assert made
        return made

    def _list(self, type: str) -> str | None:
        plan, of, same = self.plan, self.inner.of, f"list {type}"

        def walk() -> str:
            place = plan.fresh("at")
            test = self.inner.knowing("n", type).of("truth")
            return f"reachable({place} from {of(type)} through [n in neighbours({place}) where {test}])"

        def ranked() -> str:
            name = plan.fresh("x")
            within = self.inner.knowing(name, type)
            keys = [
                f"{plan.pick(['most', 'least'])} {within.of(plan.pick(['number', 'number', 'truth', 'Suit']))}"
                for _ in range(plan.between(1, 2))
            ]
            return f"[{name} in {of(same)} {plan.pick(['by', 'with'])} {' then '.join(keys)}]"

        own = {
            "number": [lambda: f"({of('number')} % 3..{of('number')} % 5)"],
            "Player": [lambda: f"clockwise({of('Player')})", lambda: "others" if self.here.me else None],
            "Cell": [
                lambda: f"ray({of('Cell')}, {plan.pick(['north', 'east', 'northeast', 'west'])})",
                lambda: f"[c for d in directions(Cell) for c in ray({of('Cell')}, d)]",
                lambda: f"[c for d in sides(Cell) for c in ray({of('Cell')}, turned(d, {of('number')}, Cell))]",
                lambda: f"[c for d in directions(Cell) for c in ray({of('Cell')}, opposite(d))]",
                lambda: f"[c for k in touching({of('Cell')}, Corner) for c in touching(k, Cell)]",
                *[self._in_lines] * 4,
                lambda: f"[c for laid in {self.groups_of_cells()} for c in laid]",
            ],
        }.get(type, [])
        if type in ("Cell", "Spot", "Town"):
            own += [lambda: f"neighbours({of(type)})", walk]
        owned = [each for each in plan.variables if each.type == type and each.owners]
        return plan.one_way(
            *own,
            *[lambda: f"[{self._query(type)}]"] * 3,
            ranked,
            lambda: f"[{', '.join(of(type) for _ in range(plan.between(1, 3)))}]",
            lambda: f"{plan.pick(['distinct', 'reversed'])}({of(same)})",
            lambda: f"({of(same)} {plan.pick('+-')} {plan.pick([of(same), f'[{of(type)}]'])})",
            lambda: f"(each {plan.pick(owned).name})" if owned else None,
        )

    def groups_of_cells(self) -> str:
        plan, of = self.plan, self.inner.of
        shape = plan.pick(['"X. / XX"', f"{of('Town')}.plan", f"{of('Town')}.plan", of("list Cell")])
        return plan.pick(
            [
                f"placements({shape}, Cell{plan.pick(['', ', turned', ', flipped', ', turned, flipped'])})",
                f"placements({shape}, Cell, turned)",
                f"blocks(Cell, {plan.between(1, 3)}, 2)",
                f"[{of('list Cell')}, {of('list Cell')}]",
            ]
        )

    def _in_lines(self) -> str:
        line = self.plan.fresh("line")
        test = self.inner.knowing(line, "list Cell").of("truth")
        return f"[c for {line} in lines(Cell, 2) where {self.inner.of('Cell')} in {line} and {test} for c in {line}]"

    def _query(self, type: str) -> str:
        plan, inner, clauses = self.plan, self.inner, []
        for _ in range(plan.pick([1, 1, 1, 2])):
            name, item = plan.fresh("x"), plan.pick([type, plan.scalar()])
            source = item in PIECES and plan.odds(0.6) and inner._contents(item)
            clauses.append(f"for {name} in {source or inner.of(f'list {item}')}")
            inner = inner.knowing(name, item)
            for _ in range(plan.pick([0, 1, 1, 2])):
                clauses.append(f"{plan.pick(['where', 'where', 'where', 'while'])} {inner.of('truth')}")
        return f"{inner.of(type)} {' '.join(clauses)}"

    def _bag(self, piece: str) -> str | None:
        plan, of, same = self.plan, self.inner.of, f"bag {piece}"
        public = [zone for zone in plan.zones if zone.holds == (piece,) and zone.owners and not zone.sight]

        def less() -> str:
            whole, part = self.repeatable.of(same), self.repeatable.of(same)
            return f"({whole} - {part} if {part} within {whole} else {whole})"

        return plan.one_way(
            lambda: f"({of('number')} % 3 of {of(piece)})",
            lambda: f"[{plan.between(1, 2)} of {of(piece)}, {of(piece)}]",
            lambda: f"({of(same)} + {of(plan.pick([same, piece]))})",
            lambda: f"({of(same)} reduced by {of(plan.pick([same, piece]))})",
            lambda: f"(1 of {of(f'list {piece}')})",
            lambda: (zone := self._contents(piece)) and f"(1 of {zone})",
            lambda: f"(each {plan.pick(public).name})" if public else None,
            less,
        )

"""From an experiment file to a study: its arms and sweep, at each number of players, with each table of bots."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import prod
from pathlib import Path

from attrs import evolve, frozen

from rulesrun.lab.design import commas, effort, fields
from rulesrun.lab.design.arms import Arm, Method, Seats, Study, change_name, measure_names
from rulesrun.lab.design.defaults import AS_IS, MAX_MOVES, SEED
from rulesrun.lab.design.fields import at, items, keyed, mapping, text, whole
from rulesrun.lab.design.goals import Goal, goal_of
from rulesrun.lab.design.measures import chosen
from rulesrun.loading import load, shipped_games
from rulesrun.saves.tree import Node
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, did_you_mean, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.files import SUFFIX
from rulesrun_dsl.source import Span
from rulesrun_interpreter.game import Game

MOST_ARMS = 200
_ARM_KEYS = ("game", "set", "variants")
_KEYS = (
    *("title", "game", "players", "games", "seed", "seats", "bots", "rotate", "max_moves"),
    *("set", "variants", "arms", "sweep", "baseline", "measures", "ratios", "goal"),
)


@frozen
class _Rules:
    """What an arm plays, as the file says it. `name` is empty for the game as it stands."""

    name: str
    span: Span
    game: Node
    settings: dict[str, Node]
    variants: tuple[Node, ...]


def read_experiment(
    path: Path, games: int | None = None, seed: int | None = None, seats: Seats | None = None, goal: str | None = None
) -> Study:
    """Every arm is loaded here, so that a mistake in the last is not found an hour into the first.

    The arguments override the file.
    """
    return _Experiment(path, seats).study(games, seed, goal)


class _Experiment:
    def __init__(self, path: Path, seats: Seats | None) -> None:
        self._path, self._folder, self._seats = path, path.parent, seats
        self._loaded: dict[object, Game] = {}
        self._warnings: list[Diagnostic] = []
        tree = fields.read_tree(path)
        self._given = given = keyed(tree, _KEYS, "an experiment", "game: mine.rules")
        if "game" not in given:
            raise mistake("this experiment names no game", tree.span, "add a line such as `game: mine.rules`")
        self._as_is = self._changed(_Rules("", given["game"].span, given["game"], {}, ()), given)

    def study(self, games: int | None, seed: int | None, goal: str | None) -> Study:
        given = self._given
        own_seed = whole(given["seed"], None) if "seed" in given else SEED
        method = partial(
            Method,
            rotate="rotate" in given and fields.truth(given["rotate"]),
            seed=own_seed if seed is None else seed,
            max_moves=whole(given["max_moves"]) if "max_moves" in given else MAX_MOVES,
            ratios={name: _ratio(node) for name, node in mapping(given.get("ratios"), "name: a / b").items()},
        )
        tables = list(self._tables())
        changes = self._changes(MOST_ARMS // len(tables))
        groups = tuple(
            _group(self._games(changes, players), method, seats, games or count) for players, seats, count in tables
        )
        arms = [arm for group in groups for arm in group]
        self._check_ratios(arms)
        names, measures = measure_names(arms), list[str]()
        for node in items(given.get("measures")):
            with at(node.span):
                measures += chosen([text(node)], names)
        title = text(given["title"]) if "title" in given and given["title"].value else self._path.stem
        return Study(title, groups, tuple(dict.fromkeys(measures)), tuple(self._warnings), goal=self._goal(goal, arms))

    def _goal(self, override: str | None, arms: list[Arm]) -> Goal:
        measures = [measure for arm in arms for measure in arm.measures]
        if override is not None:
            return goal_of(override, measures)
        if not (node := self._given.get("goal")):
            return Goal()
        with at(fields.place(node)):
            return goal_of(text(node), measures)

    def _tables(self) -> Iterator[tuple[int, Seats | None, int | None]]:
        """Each number of players with each seating of bots that fits it, and its games. None is left to the lab."""
        seatings = self._seatings()
        counts = {whole(node): node.span for node in items(self._given.get("players"), 32)}
        if not counts:
            for span, seats, games in seatings:
                yield self._load(self._as_is, seats.players(None) if seats else None, span).players, seats, games
            return
        for span, seats, _ in seatings:
            if seats and len(seats.bots) not in (1, *counts):
                hint = "name one bot for each seat, or one for all"
                raise mistake(f"{len(seats.bots)} bots are named for {listed(map(str, counts))} players", span, hint)
        for players, span in counts.items():
            self._load(self._as_is, players, span)
            fitting = [(players, seats, n) for _, seats, n in seatings if not seats or len(seats.bots) in (1, players)]
            if not fitting:
                raise mistake(f"no bots are named for {players} players", span, "one bot alone fills every seat")
            yield from fitting

    def _seatings(self) -> list[tuple[Span, Seats | None, int | None]]:
        given = self._given
        games = whole(given["games"]) if "games" in given else None
        if "seats" in given and "bots" in given:
            raise mistake("give `seats` or `bots`, and not both", given["bots"].key, "`bots` lists several `seats`")
        if (node := given.get("seats") or given.get("bots")) is None or self._seats:
            return [(self._as_is.span, self._seats, games)]
        if "seats" in given or isinstance(node.value, str):
            listed_bots = [(node, games)]
        elif isinstance(node.value, dict):
            listed_bots = [(Node(key, n.key), games if n.value == "" else whole(n)) for key, n in node.value.items()]
        else:
            listed_bots = [(each, games) for each in node.value]
        if not listed_bots:
            raise mistake("this names no bots", node.span)
        seatings: list[tuple[Span, Seats | None, int | None]] = []
        for each, count in listed_bots:
            with at(fields.place(each)):
                seatings.append((each.span, Seats.parse([*map(text, items(each))], self._folder), count))
        return seatings

    def _changes(self, most: int) -> list[_Rules]:
        """Each arm with each combination of the sweep."""
        given, arms = self._given, []
        for name, node in mapping(given.get("arms"), "my change: {set: {size: 8}}").items():
            own = keyed(node, _ARM_KEYS, "an arm", "set: {size: 8}")
            _check_not_swept(name, own.get("set"), given.get("sweep"))
            arms.append(evolve(self._changed(self._as_is, own), name=" ".join(name.split()), span=node.key))
        sweep = {name: (node, items(node)) for name, node in mapping(given.get("sweep"), "size: [6, 8]").items()}
        for name, (node, values) in sweep.items():
            self._warnings += commas.check_sweep(node)
            if not values:
                raise mistake(f"the sweep has no values for `{name}`", node.span)
        if (count := max(1, len(arms)) * prod(len(values) for _, values in sweep.values())) > most:
            span = (given.get("sweep") or given.get("arms") or given["game"]).key
            hint = f"the limit is {MOST_ARMS}, counting each number of players and each table of bots"
            raise mistake(f"this makes {count:,} arms, which is too many", span, hint)
        changes = []
        for arm, combination in product(arms or [self._as_is], product(*(values for _, values in sweep.values()))):
            swept = dict(zip(sweep, combination, strict=True))
            named = change_name({name: fields.setting(value) for name, value in swept.items()}, ()) if swept else ""
            changes.append(evolve(arm, name=f"{arm.name} {named}".strip(), settings=arm.settings | swept))
        return changes

    def _changed(self, rules: _Rules, own: dict[str, Node]) -> _Rules:
        own_settings = mapping(own.get("set"), "size: 8")
        for node in own_settings.values():
            commas.check_setting(node)
        settings = rules.settings | own_settings
        variants = (*rules.variants, *items(own.get("variants")))
        return evolve(rules, game=own.get("game", rules.game), settings=settings, variants=variants)

    def _games(self, changes: list[_Rules], players: int) -> dict[str, Game]:
        """By name, the baseline first: the arm that is named for it, or else the game as it stands."""
        games = {rules.name or AS_IS: self._load(rules, players, rules.span) for rules in changes}
        as_is = self._load(self._as_is, players, self._as_is.span)
        if (node := self._given.get("baseline")) and text(node) in games:
            return {text(node): games[text(node)]} | games
        if node and text(node) != AS_IS:
            notes = [f"The arms are {listed(games, 'and')}."]
            raise mistake(
                f"there is no arm called `{text(node)}`", node.span, did_you_mean(text(node), games), notes=notes
            )
        name = next((name for name, game in games.items() if _meaning(game) == _meaning(as_is)), AS_IS)
        return {name: as_is} | games

    def _load(self, rules: _Rules, players: int | None, span: Span) -> Game:
        """Where all of it together will not load, it is loaded a part at a time, to find the line at fault."""
        game = self._game_of(rules.game)
        variants = [self._variant_of(node) for node in rules.variants]
        settings = {name: fields.setting(node) for name, node in rules.settings.items()}
        key = (game, players, *variants, *sorted(settings.items()))
        try:
            if key not in self._loaded:
                self._loaded[key] = load(game, players, settings, variants)
            return self._loaded[key]
        except RulesError as error:
            pairs = list(settings.items())
            parts: list[tuple[Span, int | None, int, int]] = [
                (rules.game.span, None, 0, 0),
                *((node.span, None, upto, 0) for upto, node in enumerate(rules.variants, 1)),
                (span, players, len(variants), 0),
                *((node.span, players, len(variants), upto) for upto, node in enumerate(rules.settings.values(), 1)),
            ]
            culprits = (
                where
                for where, count, applied, given in parts
                if _fails_alike(error, game, count, dict(pairs[:given]), variants[:applied])
            )
            with at(next(culprits, span)):
                raise

    def _game_of(self, node: Node) -> str:
        """A shipped game's name, or a file beside the experiment."""
        written, shipped = text(node), shipped_games()
        beside = os.path.join(self._folder, written)
        if not written.isidentifier():
            return beside
        if written not in shipped and os.path.isfile(beside + SUFFIX):
            return beside + SUFFIX
        return fields.folded(written) if fields.folded(written) in shipped else written

    def _variant_of(self, node: Node) -> str:
        return written if (written := text(node)).isidentifier() else os.path.join(self._folder, written)

    def _check_ratios(self, arms: list[Arm]) -> None:
        known = [name for arm in arms for name in arm.game.program.scoring.measures]
        for node in mapping(self._given.get("ratios"), "name: a / b").values():
            for part in _ratio(node):
                if part not in known:
                    raise mistake(f"the rules have no `measure` called `{part}`", node.span, did_you_mean(part, known))


def _group(
    rules: dict[str, Game], method: Callable[[Seats], Method], seats: Seats | None, games: int | None
) -> tuple[Arm, ...]:
    """The baseline alone chooses what is not given, so that a new arm leaves the kept games of the others as good."""
    baseline = next(iter(rules.values()))
    seats = seats or Seats((effort.default_bot(baseline),))
    games = games or effort.default_games([baseline], seats.bots)
    return tuple(Arm(name, game, method(seats), games) for name, game in rules.items())


def _check_not_swept(arm: str, settings: Node | None, sweep: Node | None) -> None:
    swept = mapping(sweep, "size: [6, 8]")
    for name, node in mapping(settings, "size: 8").items():
        if name in swept:
            raise mistake(
                f"the arm `{arm}` sets `{name}`, and the sweep would override it",
                node.key,
                "every arm is played with every value of the sweep: take it out of one of them",
                [Label(swept[name].key, "the sweep")],
            )


def _fails_alike(
    error: RulesError, game: str, players: int | None, settings: dict[str, str], variants: list[str]
) -> bool:
    try:
        load(game, players, settings, variants)
    except RulesError as other:
        return other.diagnostics[0].title == error.diagnostics[0].title
    return False


def _ratio(node: Node) -> tuple[str, str]:
    top, _, bottom = map(str.strip, text(node).partition("/"))
    if not top or not bottom:
        raise mistake("a ratio is one of the rules' measures over another", node.span, "as in `points / hands`")
    return top, bottom


def _meaning(game: Game) -> object:
    """Two games mean the same when one only sets an option to the value that it had."""
    recipe = game.recipe
    others = {name: value for name, value in recipe.settings.items() if name not in game.options}
    return recipe.bundle.texts, recipe.variants, game.options, others

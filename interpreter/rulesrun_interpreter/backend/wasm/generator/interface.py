"""The functions that the library declares as `generated`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.program import Scoring
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.faults import Fault
from rulesrun_interpreter.backend.wasm.forms import NONE
from rulesrun_interpreter.backend.wasm.generator import hashing
from rulesrun_interpreter.backend.wasm.generator.blocks import segment_function
from rulesrun_interpreter.backend.wasm.generator.context import Code
from rulesrun_interpreter.backend.wasm.generator.holding import value
from rulesrun_interpreter.backend.wasm.generator.listings import list_moves, parts_offered, pick_part
from rulesrun_interpreter.backend.wasm.generator.state import refresh_steps
from rulesrun_interpreter.backend.wasm.library import rules, scoring, shapes
from rulesrun_interpreter.backend.wasm.subset.names import Routine
from rulesrun_interpreter.backend.wasm.words import Word
from rulesrun_interpreter.ir.statements import Segment

Generator = Callable[..., Word | None]


def _start(code: Code, seed: Word) -> None:
    forms, module = code.forms, code.game.module
    try:
        initial = module.shared("initial", lambda: module.table(forms.encode_state(code.layout.initial, module.table)))
    except Fault:
        code.out.fail()
        return
    code.out.body.append(w.Copy(forms.state, initial, forms.state_words * w.BYTES))
    code.out.set(code.slot(code.layout.chance), seed)
    code.out.go_on(segment_function(code, code.game.unit.setup))


def _listed(code: Code, names: tuple[str, ...]) -> Word:
    return code.call(code.function(("decision", names), "decision", 0, partial(list_moves, names)))


def _by_listings(code: Code, write: Callable[[tuple[str, ...]], Word]) -> Word:
    result, cases = code.out.local(0), [each.listings for each in code.game.unit.decisions]
    code.out.switch(code.slot(code.layout.decision), cases, lambda names: code.out.set(result, write(names)))
    return result


def _picked_move(code: Code, number: Word) -> Word:
    def pick(names: tuple[str, ...]) -> Word:
        if loop := parts_offered(code, names):
            return code.call(code.function(("pick", names), "pick", 1, partial(pick_part, names[0], loop)), number)
        moves = _listed(code, names)
        code.out.fail(w.equal(w.length_of(moves), 0))
        return w.item(moves, w.apply(w.Kind.REMAINDER_OF_HALVES, number, w.length_of(moves)))

    return _by_listings(code, pick)


def _by_decision(code: Code, segments: Sequence[Segment | None], *args: Word) -> None:
    def go(segment: Segment | None) -> None:
        if segment:
            code.out.go_on(segment_function(code, segment), *args)

    refresh_steps(code)
    code.out.switch(code.slot(code.layout.decision), segments, go)


def _apply(code: Code, move: Word) -> None:
    _by_decision(code, [each.resume for each in code.game.unit.decisions], move)


def _record_choice(code: Code, seat: Word, move: Word) -> None:
    _by_decision(code, [each.record for each in code.game.unit.decisions], seat, move)


def _move_key(code: Code, move: Word) -> Word:
    shape = code.game.shape_if_any(code.game.unit.machine.move)
    return code.library(shapes.with_value, 0, shape, move) if shape else move


def _of_player(expr: Expr | None, code: Code, seat: Word = 0) -> Word:
    if expr is None:
        return NONE
    code.locals[code.game.program.scoring.me] = seat
    result = code.out.local()
    with code.releasing(code.forms.is_plain(expr.type)):
        code.out.set(result, value(code, code.game.prepare(expr)))
    return result


def _one_of(values: Callable[[Scoring], Sequence[Expr]], code: Code, number: Word, seat: Word) -> None:
    code.out.switch(
        number, values(code.game.program.scoring), lambda each: code.out.leave(_of_player(each, code, seat))
    )


def _team_of(code: Code, seat: Word) -> Word:
    team = code.game.program.scoring.team
    found, shape = code.out.kept(_of_player(team, code, seat)), team and code.game.shape_if_any(team.type)
    return w.select(w.equal(found, NONE), NONE, code.library(shapes.with_value, 0, shape, found)) if shape else found


def _called(name: str, write: Generator, narrates: bool = False) -> Generator:
    """As a function of its own."""

    def generate(code: Code, *args: Word) -> Word:
        code.narrates = narrates
        return code.call(code.function(name, name, len(args), write), *args)

    return generate


def _blake2b(code: Code, *args: Word) -> Word:
    """Written again for each set of buffers, whose addresses are then constants."""
    known = tuple(each if isinstance(each, int) else None for each in args)

    def write(inner: Code, *given: Word) -> None:
        hashing.blake2b(inner, *(each if fixed is None else fixed for each, fixed in zip(given, known, strict=True)))

    return code.call(code.function(("blake2b", known), "blake2b", len(args), write), *args)


GENERATORS: dict[Routine, Generator] = {
    rules.start: _called("start", _start),
    rules.start_narrated: _called("start_narrated", _start, narrates=True),
    rules.legal_moves: _called("legal_moves", lambda code: _by_listings(code, partial(_listed, code))),
    rules.picked_move: _picked_move,
    rules.apply: _called("apply", _apply),
    rules.apply_narrated: _called("apply_narrated", _apply, narrates=True),
    rules.record_choice: _called("record_choice", _record_choice),
    rules.move_key: _move_key,
    rules.blake2b: _blake2b,
    scoring.line_of: _called("line", partial(_one_of, lambda rules: [each.value for each in rules.lines])),
    scoring.measure_of: _called("measure", partial(_one_of, lambda rules: [*rules.measures.values()])),
    scoring.tie_break_of: _called("tie_break", partial(_one_of, lambda rules: rules.tie_breaks)),
    scoring.estimate_of: _called(
        "estimate", lambda code, seat: _of_player(code.game.program.scoring.estimate, code, seat)
    ),
    scoring.team_of: _called("team", _team_of),
    scoring.won_by: _called("won_by", lambda code: _of_player(code.game.program.scoring.winners, code)),
}

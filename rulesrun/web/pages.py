"""Draw a visitor's page. Of the game, it has only what the scene of their seat has."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from urllib.parse import quote

from attrs import define, evolve
from babel import Locale
from jinja2 import Environment, PackageLoader, StrictUndefined

from rulesrun.bots import HUMAN
from rulesrun.pictures.images import Images
from rulesrun.pictures.kit import Kit
from rulesrun.pictures.markup import Html, tag
from rulesrun.pictures.pieces import Painter
from rulesrun.pictures.tables import contents, scores_picture, table_picture
from rulesrun.presentation.asking import question_of, why_not
from rulesrun.presentation.hints import Hint
from rulesrun.presentation.look import Look
from rulesrun.presentation.narration import story_of
from rulesrun.presentation.remarks import told_mark, told_note
from rulesrun.presentation.scene import Question, Scene, Told
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.staging import scene_of
from rulesrun.saves.save import Note
from rulesrun.terminal.match import Match
from rulesrun.web.keys import Visitor
from rulesrun.web.lighting import Lighting, reasons_against
from rulesrun.web.notices import notices
from rulesrun.web.picking import Picking
from rulesrun.web.prompt import Prompter
from rulesrun.web.room import LONGEST_NOTE, Room, Stopping
from rulesrun.web.running import Changes
from rulesrun.web.steps import boards_of, routes_of
from rulesrun.web.words import words
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.wording import Language, current, languages, listed, tr

_MOST_DECISIONS_TOLD, _MOST_LINES_TOLD = 30, 10
_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@define(slots=False)
class _Moment:
    """One seat's scene. While choices are made together, `asking` is the state in which its own turn has come."""

    scene: Scene
    asking: Sight | None

    @cached_property
    def question(self) -> Question | None:
        if self.asking is None:
            return None
        try:
            return question_of(self.asking, previews=False)
        except RulesError:
            # A mistake in the reason against one move must not keep the others from being played.
            return question_of(self.asking, previews=False, refusals=False)

    @cached_property
    def picking(self) -> Picking:
        boards, actions = boards_of(self.scene.table), self.question.actions if self.question else ()
        return Picking([route for action in actions for route in routes_of(action, boards)])


class Pages:
    """Pages are in the language in force. Each is drawn once for all who see the same."""

    def __init__(self, room: Room, changes: Changes) -> None:
        self._room, self._changes = room, changes
        self._match: Match | None = None
        self._count = -1
        self._looks: dict[tuple[int, Language], tuple[Look, Kit]] = {}
        self._moments: dict[tuple[int, Language], _Moment] = {}
        self._views: dict[tuple[Visitor, Language], str] = {}
        self._logs: dict[tuple[int, Language], str] = {}
        self._catch_up()

    def _catch_up(self) -> None:
        room = self._room
        if self._match is not room.match:
            self._match, self._looks = room.match, {}
            self.images = Images(room.match.look, room.match.save.recipe, room.match.save.folder)
            if self.images.missing:
                room.report(tr("These images cannot be shown: {files}.", files=listed(self.images.missing, most=5)))
        if self._count != self._changes.count:
            self._count, self._moments, self._views, self._logs = self._changes.count, {}, {}, {}

    def names(self, viewer: int) -> list[str]:
        match = self._room.match
        given, bots = match.save.names or [""] * len(match.seats), len(match.seats) - len(match.humans)

        def usual(seat: int) -> str:
            if match.seats[seat] == HUMAN:
                return tr("You") if seat == viewer else tr("Player {number}", number=seat + 1)
            return tr("Bot") if bots == 1 else tr("Bot {number}", number=seat + 1)

        return [match.look.names[seat] if name.strip() else usual(seat) for seat, name in enumerate(given)]

    def _look(self, seat: int) -> tuple[Look, Kit]:
        self._catch_up()
        if (key := (seat, current())) not in self._looks:
            look, usable = Look(self._room.match.game, self.names(seat)), self.images.usable
            kit = Kit.of(look, lambda name: f"?part=image&name={quote(name)}" if name in usable else None)
            self._looks[key] = look, kit
        return self._looks[key]

    def _moment(self, visitor: Visitor) -> _Moment:
        room, seat, (look, _) = self._room, visitor.seat, self._look(visitor.seat)
        if (key := (seat, current())) not in self._moments:
            state, asking = room.match.state, room.asking(seat)
            own = room.last_choice(seat)
            since = min(state.decisions - len(room.match.seats), state.decisions if own is None else own)
            since = max(since, state.decisions - _MOST_DECISIONS_TOLD)
            scene = scene_of(Sight(state, look, seat, since if since >= 0 else None, is_asked=False))
            self._moments[key] = _Moment(scene, Sight(asking, look, seat, asking.decisions) if asking else None)
        return self._moments[key]

    def page(self, visitor: Visitor) -> str:
        return _TEMPLATES.get_template("page.html").render(
            view=Html(self.view(visitor)),
            title=self._title(visitor),
            words=words(),
            language=current(),
            languages={each.code: Locale.parse(each.code).display_name for each in languages()},
            longest_note=LONGEST_NOTE,
        )

    def view(self, visitor: Visitor) -> str:
        """The part of the page that changes, with nothing pointed at yet."""
        moment = self._moment(visitor)
        if (key := (visitor, current())) not in self._views:
            self._views[key] = self._view(visitor, moment.picking)
        return self._views[key]

    def after_click(self, visitor: Visitor, steps: Sequence[str], click: str) -> str:
        moment = self._moment(visitor)
        picking, sight = moment.picking.following(steps), moment.asking
        if not click or not sight or not moment.question:
            return self._view(visitor, picking)
        if onward := picking.clicked(click):
            return self._view(visitor, onward)
        actions, table = moment.question.actions, moment.scene.table
        reasons = reasons_against(click, picking, actions, table, lambda move: why_not(sight, move))
        said = [tr("{action}: {reason}.", action=word.replace("_", " "), reason=reason) for word, reason in reasons]
        return self._view(visitor, picking, said or [tr("That cannot be chosen now.")])

    def with_hint(self, visitor: Visitor, hint: Hint) -> str:
        painter = Painter(self._look(visitor.seat)[1])
        return self._view(
            visitor, self._moment(visitor).picking.to_move(hint.move), hint=list(map(painter.text, hint.lines))
        )

    def _view(self, visitor: Visitor, picking: Picking, reasons: Sequence[str] = (), hint: Sequence[Html] = ()) -> str:
        room, moment, (look, kit) = self._room, self._moment(visitor), self._look(visitor.seat)
        scene, question, plain = moment.scene, moment.question, Painter(kit)
        waiting = [seat for seat in room.askings if seat not in room.sealed]
        prompt = None
        if question and moment.asking:
            lighting = Lighting(picking, question.actions, scene.table, visitor.seat)
            table = table_picture(evolve(plain, pointer=lighting), scene.table, waiting)
            prompter = Prompter(moment.asking, plain, boards_of(scene.table))
            prompt = prompter.prompt(picking, question.actions, lighting.shown)
        else:
            table = table_picture(plain, scene.table, waiting)
        has_windows = visitor.is_player and bool(room.match.game.checked.rules.windows)
        recent = [note for note in room.match.notes if note.after >= scene.decisions - len(room.match.seats)]
        return _TEMPLATES.get_template("view.html").render(
            words=words(),
            text=plain.text,
            visitor=visitor,
            title=self._title(visitor),
            role=tr("host") if visitor.is_host else look.names[visitor.seat] if visitor.is_player else tr("onlooker"),
            version=self._changes.count,
            era=room.era,
            turn=room.turn(visitor.seat) if question else "",
            steps=" ".join(picking.steps),
            scene=scene,
            header=contents(plain, scene.table.header),
            table=table,
            question=question,
            prompt=prompt,
            reasons=reasons,
            hint=hint,
            status=tr("Waiting for {players}.", players=listed(look.player(seat).text for seat in waiting)),
            sealed=self._sealed(visitor, look),
            notices=list(notices(room, visitor, look.names)),
            story=[*self._lines(plain, scene.story[-_MOST_LINES_TOLD:]), *(_note(look, each) for each in recent[-3:])],
            scores=scores_picture(plain, scene.scores) if scene.scores else None,
            marks=list(map(told_mark, room.match.marks)),
            stopping=room.stopping.get(visitor.seat, Stopping.ALWAYS) if has_windows else None,
            can_undo=visitor.is_player and not room.proposal and room.last_choice(visitor.seat) is not None,
            can_go_again=(visitor.is_host or visitor.is_player) and not room.proposal,
        )

    def _title(self, visitor: Visitor) -> str:
        moment = self._moment(visitor)
        title = moment.scene.table.title.text
        return tr("Your move · {game}", game=title) if moment.asking else title

    def _sealed(self, visitor: Visitor, look: Look) -> str:
        room = self._room
        if visitor.seat not in room.sealed:
            return ""
        move = room.askings[visitor.seat].parse(room.sealed[visitor.seat])
        return tr("You have chosen: {move}.", move=move.spelt(look.words))

    def _lines(self, painter: Painter, story: Sequence[Told]) -> list[Html]:
        return [
            tag("li", "", painter.text(told.text), scores_picture(painter, told.scores) if told.scores else None)
            for told in story
        ]

    def log(self, visitor: Visitor) -> str:
        match, (look, kit) = self._room.match, self._look(visitor.seat)
        if (key := (visitor.seat, current())) not in self._logs:
            story = story_of(Sight(match.state, look, visitor.seat, is_asked=False))
            self._logs[key] = _TEMPLATES.get_template("log.html").render(
                words=words(),
                story=self._lines(Painter(kit), story),
                notes=[_note(look, note) for note in match.notes],
            )
        return self._logs[key]


def _note(look: Look, note: Note) -> Html:
    when = tag("span", "dim", tr("move {number}", number=note.after + 1))
    return tag("li", "note", told_note(look.names[note.seat], note.text), " ", when)

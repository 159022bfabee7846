from pathlib import Path

import pytest

import rulesrun
from rulesrun.lab import simulate
from rulesrun.lab.analysis.stats import Estimate
from rulesrun.lab.design import effort
from rulesrun.lab.design.changes import touched
from rulesrun.lab.inquiries.checking import _agrees
from rulesrun.lab.verdict.findings import Claim, Kind
from rulesrun_interpreter.backend.wasm.faults import CannotCompile
from scripts.planted_flaws import GAME as STALLS
from tests.rulesrun.lab.games import RACE, RAFT


def found(data):
    return [(each["kind"], each["subject"]) for each in data["findings"]]


def test_the_default_bot_can_be_named_and_a_dearer_game_gets_a_cheaper_one(lab, rules):
    data = lab("simulate race.rules --games 50 --json").data
    [bot] = (each["bot"] for each in data["bots"])
    assert lab(f"simulate race.rules --games 50 --seats {bot} --json").data["measures"] == data["measures"]
    longer = rules(RACE, players=4, options={"rounds": 150})
    assert effort.simulations_of(effort.default_bot(longer)) < effort.simulations_of(bot)
    assert effort.default_games([longer], ["mcts:5000"]) < effort.default_games([longer], ["mcts:5"])


def test_the_verdict_is_printed_first_and_names_no_count_of_an_action(lab):
    done = lab("compare race.rules --set rounds=5 --games 80 --seats random")
    title, verdict, *_ = done.out.split("\n\n")
    assert title == "Race · 2 players" and 3 <= verdict.count(" - ") <= 4 and "taken" not in verdict
    assert "run taken" in done.out


def test_length_is_told_in_turns_and_rounds(lab):
    prose = lab("compare", STALLS, "--set", "days=4", "--games", 40, "--seats", "random").prose
    assert "Games are 50% shorter: 8 turns in 4 rounds, against 16 in 8." in prose


def test_a_few_games_that_never_end_lead_and_cast_doubt_on_the_rest(lab):
    data = lab("compare --variant play_off --games 60 --max-moves 40 --seats random --json", STALLS).data
    first, *rest = data["findings"]
    assert first["kind"] == "never_ends" and not data["measures"]["unfinished"]["real"]
    assert [each["confounded"] for each in rest if each["kind"] in ("wins", "length")] == [True, True]


def test_a_run_of_its_own_choosing_gives_up_on_games_that_never_end_at_the_same_game(lab, monkeypatch):
    monkeypatch.setattr("rulesrun.lab.design.requests._STOPPED_DECISIONS", 120)
    words = ["simulate --variant play_off --max-moves 40 --seats mcts:2", STALLS]
    data = lab(*words, "--json").data
    assert data["unfinished"] == 3 < data["games"] < data["games_asked"] and not data["interrupted"]
    monkeypatch.setattr("rulesrun.lab.run.batches._LARGEST_BATCH", 1)
    assert lab(*words, "--json").data == data and "ended early" in lab(*words).prose


def test_a_new_move_that_is_never_chosen_leads_and_a_stronger_bot_checks_it(lab):
    first, *rest = lab("compare --variant fines --games 140 --json", STALLS).data["findings"]
    assert (first["kind"], first["subject"], first["check"]["agrees"]) == ("never_used", "loiter", True)
    assert first["check"]["games"] * 4 <= 2 * 140 / 10 * 2 and not any(each["check"] for each in rest)


def test_a_new_move_that_is_used_is_told_with_what_it_is_worth(lab):
    data = lab("compare --variant smuggling --games 60 --seats mcts:20 --json", STALLS).data
    first = data["findings"][0]
    assert (first["kind"], first["subject"]) == ("used", "smuggle") and "A seat that may not use it wins 0%" in first[
        "text"
    ]
    assert not any(each["check"] for each in data["findings"])


def test_bots_that_do_no_better_than_chance_are_said_to(lab):
    line = ["simulate --games 300 --seats mcts:8 --json", STALLS]
    assert found(lab(*line, "--variant", "lottery").data)[0] == ("all_luck", None)
    assert [kind for kind, _ in found(lab(*line).data)] == ["wins", "length", "closeness"]


def test_a_change_touches_what_reads_it_through_terms(rules):
    def change(**settings):
        each = touched(rulesrun.load(STALLS), rulesrun.load(STALLS, **settings))
        return each.actions, each.faces, each.triggers, each.new

    assert change(options={"wage": 2}) == (["work"], [], [], set())
    assert change(options={"savings": 2}) == ([], [], [], set())
    assert change(variants=["turnip"]) == (["sell"], ["turnip"], [], {"turnip"})
    assert change(variants=["interest"]) == ([], [], ["interest"], {"interest"})


def test_a_cooperative_game_is_reported_as_a_team_and_a_yes_or_no_as_a_percentage(lab):
    Path("raft.rules").write_text(RAFT, encoding="utf-8")
    done = lab("simulate raft.rules --players 3 --games 80 --seats random")
    assert "The team wins" in done.prose and "p2" not in done.out
    [stuck] = [line for line in done.out.splitlines() if line.startswith(" stuck") and "–" not in line]
    assert stuck.split()[1].endswith("%")
    done = lab("compare raft.rules --players 3 --set shore=2 --games 80 --seats random")
    assert "up from" in done.prose and "the team wins" in done.out and "p2" not in done.out


def test_seats_that_happen_to_win_equally_are_no_team(rules):
    game = rules(
        'game "Toss"\nplayers 2\nflow:\n    as p1: choose go\nactions:\n    go: end game won by random(Player)\n'
    )
    runs = [simulate(game, 2, "random", seed, jobs=1) for seed in range(6)]
    assert any(run["seats"][0]["win_rate"] == 0.5 for run in runs) and not any(run["cooperative"] for run in runs)


def test_a_card_that_is_played_once_and_never_held_is_measured(rules):
    game = rules("""
        game "Lucky dip"
        players 2
        components:
            piece Prize:
                1 of crown: award 9 to me for points
                1 of button: award 1 to me for points
                0 of ghost: award 1 to me for points
        flow:
            take turns once: choose dip
        components:
            tub: bag of Prize
        setup:
            move all Prize to tub
        actions:
            dip(prize in tub):
                move prize from tub to box
                do effect of prize
        scoring:
            awarded points
            highest wins
    """)
    data = simulate(game, 40, "random", jobs=1)
    means = {name: each["mean"] for name, each in data["measures"].items()}
    assert [means[f"{kind}.crown"] for kind in ("taken", "used", "action_wins", "effect", "effect_wins")] == [
        1,
        0.5,
        1,
        1,
        1,
    ]
    assert found(data)[0] == ("never_used", "ghost")


def test_the_clock_ends_a_run_that_has_no_number_of_games(lab):
    data = lab("simulate race.rules --time 0.2s --seats random --json").data
    assert 0 < data["games"] == data["games_asked"] and not data["interrupted"]


@pytest.mark.parametrize(
    ("claim", "check", "agrees"),
    [
        (0.7, 0.72, True),
        (0.7, 0.55, None),
        (0.7, 0.3, False),
        (0.3, 0.28, True),
        (0.3, 0.7, False),
        (0.5, 0.55, None),
        (0.5, 0.9, False),
    ],
)
def test_a_check_agrees_only_if_it_shows_the_same_and_disagrees_only_if_it_rules_it_out(claim, check, agrees):
    estimate = Estimate(check, (check - 0.15, check + 0.15), 40)
    assert _agrees(Kind.SEAT_EDGE, Claim("wins.p1", claim, 0.5), estimate) is agrees


def test_where_the_search_cannot_run_greedy_plays_and_one_line_says_why(lab, monkeypatch):
    def refuse(game, searches):
        raise CannotCompile("there is no engine")

    monkeypatch.setattr("rulesrun_interpreter.search.batches.batches_of", refuse)
    done = lab("simulate race.rules --games 3")
    assert "greedy bots in every seat" in done.prose and len(done.err.splitlines()) == 1 and "no engine" in done.err
    assert "no engine" in lab("simulate race.rules --games 3 --seats mcts:5", status=1).err


def test_a_move_that_a_change_drives_out_of_use_is_not_said_to_be_untested(lab):
    first = lab("compare race.rules --variant no_digging --games 30 --seats random --json").data["findings"][0]
    assert (first["kind"], first["subject"]) == ("never_used", "dig") and "Before the change" in first["text"]


def test_a_crash_that_only_the_random_rival_meets_is_reported_too(lab):
    done = lab("simulate race.rules --set trap=1 --set rounds=1 --games 40 --seats random+dig --json", status=1)
    assert done.data["crashed"] == 0 and found(done.data)[0] == ("crashes", None) and "rulesrun replay" in done.err

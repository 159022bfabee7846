"""Named places with coordinates are drawn as a map."""

from tests.rulesrun.terminal.tables import match_of, screen

ROADS = """
    game "Roads"
    players 2
    components:
        board Town(column: number, row: number): york(0, 1), hull(1, 1), bath(0, 0)
        board Road(start: Town, goal: Town, miles: number): joins start and goal
            high(york, hull, 2)
            low(hull, york, 3)
            long(york, bath, 7)
        each Road: holder: Player or none
    flow:
        take turns until not can claim: choose claim
    actions:
        claim(road in Road where road.holder == none): road.holder = me
"""
TOWNS = """
    game "Towns"
    players 2
    components:
        board Town(column: number, row: number):
            york(0, 0) joins hull
            hull(1, 0)
        each Town: visits = 0
    flow:
        take turns once: choose visit
    actions:
        visit(town in Town): town.visits += 1
"""
AS_MAP = '    display:\n        Road: as map, symbol "{miles}m"\n'


def shown(game, *moves, width=80):
    return "\n".join(screen(match_of(game, *moves), width, 40))


def test_a_map_stands_above_the_table_of_its_joins(rules):
    text = shown(rules(ROADS), "claim long")
    assert "york ────────────────── hull\n  │\n You\n  │\nbath\n" in text and "holder" in text


def test_as_map_writes_symbols_on_free_joins_and_leaves_out_the_table(rules):
    text = shown(rules(ROADS + AS_MAP), "claim low")
    assert "─ 2m/You ─" in text and " 7m\n" in text and "holder" not in text


def test_what_is_at_a_place_follows_its_name(rules):
    assert "york:0 ──────────────── hull:1" in shown(rules(TOWNS), "visit hull")


def test_with_no_room_for_the_words_the_table_is_drawn(rules):
    for text in (shown(rules(ROADS + AS_MAP), width=14), shown(rules(ROADS.replace("(0, 0)", "(0, 1)") + AS_MAP))):
        assert "holder" in text and "│" not in text

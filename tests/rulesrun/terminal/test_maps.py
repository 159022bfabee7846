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


FIELDS = """
    game "Fields"
    players 2
    components:
        board Field: {}
        board Post: corners of Field
        board Fence: edges of Field
        each Field: sheep = 0
        each Post: flag: Player or none
        each Fence: builder: Player or none
    flow:
        take turns: choose build, plant
    actions:
        build(fence in Fence): fence.builder = me
        plant(post in Post): post.flag = me
"""


def test_a_grid_is_drawn_with_what_is_on_its_corners_and_edges(rules):
    lines = shown(rules(FIELDS.format("grid of 2 by 1")), "build a1_east", "plant b1_top_right").splitlines()
    top, middle, bottom = lines[2:5]
    assert top.replace("─", "").split() == ["·", "·", "Bot"] and bottom.replace("─", "").split() == ["·"] * 3
    assert middle.split() == ["│", "a1", "0", "You", "b1", "0", "│"]


def test_with_no_room_a_hexagon_and_its_corners_are_drawn_apart(rules):
    lines = shown(rules(FIELDS.format("hexagon of 2")), width=16).splitlines()
    assert [line.count("0") for line in lines if " 0" in line][:3] == [2, 3, 2] and "│" not in "".join(lines)


def test_a_growing_board_is_drawn_as_far_as_it_is_in_play(rules):
    game = rules("""
        game "Patch"
        players 2
        components:
            piece Tile: 3 of rock
            board Spot: grid around tile
            each Spot: tile: slot of Tile
        setup:
            move rock from box to Spot[0, 0].tile
        flow:
            take turns once: choose lay
        actions:
            lay(spot in Spot where spot.tile == none): move rock from box to spot.tile
    """)
    rows = [line.split() for line in shown(game, "lay 3").splitlines()]
    at = rows.index(["2", "6"])
    assert rows[at + 1 : at + 3] == [["5", "1:rock", "3:rock", "7"], ["4", "8"]]

# A saved game. `rulesrun resume FILE` goes on with it, and `rulesrun replay FILE` shows it.
format: 1
game: connect_four
players: 2
options: {}
variants: []
seats: ["mcts:300", "mcts:50"]
seed: 1
status: finished
moves:
  - drop 5
  - drop 4
  - drop 5
  - drop 2
  - drop 3
  - drop 3
  - drop 3
  - drop 2
  - drop 4
  - drop 5
  - drop 5
  - drop 4
  - drop 7
  - drop 3
  - drop 7
  - drop 7
  - drop 4
  - drop 5
  - drop 1
  - drop 4
  - drop 1
  - drop 5
  - drop 2
  - drop 2
  - drop 3
  - drop 7
  - drop 4
  - drop 7
  - drop 7
  - drop 3
  - drop 2
  - drop 1
  - drop 1
  - drop 2
  - drop 1
  - drop 1
  - drop 6
  - drop 6
  - drop 6
  - drop 6
  - drop 6
  - drop 6
given: {connect_four: games/connect_four.rules}
files:
  - name: games/connect_four.rules
    text: |
        ## Drop discs into an upright grid. Four of yours in a line win; a full grid is a draw.
        game "Connect Four"
        players 2

        options:
            ## How wide the grid is.
            columns = 7 (4 to 20)
            ## How tall the grid is.
            rows = 6 (4 to 20)
            ## How many discs in a line win.
            line_length = 4 (3 to 8)

        components:
            piece Disc(owner: Player): (columns * rows + 1) / 2 of each
            board Cell: grid of columns by rows
            each Cell: held: slot of Disc

        flow:
            take turns until not can drop: choose drop

        actions:
            ## Drop a disc into a column. It falls to the lowest empty cell.
            drop(column in 1..columns where Cell[column, rows].held == none because "column {column} is full"):
                let cell = first(c in Cell where c.column == column and c.held == none)
                move disc(me) from box to cell.held
                if any(all(c.held == disc(me) for c in line) for line in lines(Cell, line_length) where cell in line):
                    end game won by me

        display:
            p1: colour red
            p2: colour yellow
            Cell: numbered
            held: quiet
            drop: told "drops a disc in column {column}"

        example "A disc falls to the lowest empty cell":
            p1: drop 4
            p2: drop 4
            expect d1.held == disc(p1) and d2.held == disc(p2) and d3.held == none

        example "Four across win, and three do not":
            given p1 to move:
                a1.held, b1.held = disc(p1)
            p1: drop 4
            p2: drop 7
            expect not over
            p1: drop 3
            expect over and winners == [p1]

        example "Four upright win":
            given p2 to move:
                a1.held, a2.held, a3.held = disc(p2)
            p2: drop 1
            expect over and winners == [p2]

        example "Four on a slant win":
            given p1 to move:
                a1.held, b2.held, c3.held, d2.held = disc(p1)
                b1.held, c1.held, c2.held, d1.held, d3.held = disc(p2)
            p1: drop 4
            expect over and winners == [p1]

        example "A short grid fills sooner":
            with rows = 4
            p1: drop 1
            p2: drop 1
            p1: drop 1
            p2: drop 1
            p1 cannot: drop 1 saying "column 1 is full"

        example "A narrow grid has fewer columns":
            with columns = 4
            p1 may only: drop 1, drop 2, drop 3, drop 4
            p1 cannot: drop 5 saying "cannot be the column"

        example "A shorter line wins sooner":
            with line_length = 3
            p1: drop 1
            p2: drop 1
            p1: drop 2
            p2: drop 2
            p1: drop 3
            expect over and winners == [p1]

        example "A full grid is a draw":
            with columns = 4
            with rows = 4
            given p2 to move:
                a1.held, b1.held, c2.held, d2.held, a3.held, b3.held, c4.held, d4.held = disc(p1)
                c1.held, d1.held, a2.held, b2.held, c3.held, d3.held, a4.held = disc(p2)
            p2: drop 2
            expect over and winners == [p1, p2]
checksum: sha256-23c0e2ab09834e70

# A saved game. `rulesrun resume FILE` goes on with it, and `rulesrun replay FILE` shows it.
format: 2
game: tolls.rules
players: 2
options: {}
variants: []
seats: []
seed: 1
status: unfinished
moves:
  - toll
  - tip 4
given: {tolls.rules: tolls.rules}
files:
  - name: tolls.rules
    text: |
        game "Tolls"
        players 2
        components:
            each Player: coins = 8
        flow:
            take turns: choose toll, tip
        actions:
            toll: each coins -= min(each coins) / 2
            tip(amount in 1..me.coins where amount > me.coins - 2)
checksum: sha256-4aebde7dba49f4bd

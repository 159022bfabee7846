# rulesrun experiment examples/studies/frankszoo.yaml --plot examples/studies/frankszoo.png
title: "Frank's Zoo: is the lone bonus of 4 fair?"
game: lone_player.rules
# Only an odd number leaves somebody alone.
players: [5, 7]
games: 500
arms:
  bonus of 3:
    set: {lone_bonus: 3}
  bonus of 2:
    set: {lone_bonus: 2}
ratios:
  lone lead a hand: lone_ahead / lone_compared
measures: [lone lead a hand, measure_wins.first_alone, measure_wins.next_in_rank]
goal: lone lead a hand = 0

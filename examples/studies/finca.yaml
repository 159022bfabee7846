# rulesrun experiment examples/studies/finca.yaml --plot examples/studies/finca.png
title: "Finca: the first seat, and bigger carts"
game: finca
players: [2, 4]
# Games an arm. Random bots are poor players, but quick enough to show small effects.
bots:
  random: 2500
  greedy: 250
arms:
  carts of 10:
    set: {cart_load: 10}
measures: [wins, decisions, margin, taken.deliver, taken.also, line.orders]

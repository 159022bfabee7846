# rulesrun experiment examples/studies/finca.yaml --plot examples/studies/finca.png
title: "Finca: the first seat, and bigger carts"
game: finca
players: [2, 4]
games: 3000
arms:
  carts of 10:
    set: {cart_load: 10}
measures: [wins, rounds, margin, taken.deliver, taken.also, line.orders]

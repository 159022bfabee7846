"""What compiled rules run on: the layout of slots, chance, zones, raw events and the budget of steps."""

"""The standard deck, as OpenSpiel numbers it."""

RANKS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
NAMES = [f"{rank}_{suit}" for rank in RANKS for suit in SUITS]

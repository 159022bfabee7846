"""The intermediate form: a game as straight-line segments between decisions, over a flat list of typed slots."""

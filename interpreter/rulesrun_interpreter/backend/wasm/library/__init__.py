"""The run-time library, in the subset of Python that `subset` compiles. Python itself never runs it."""

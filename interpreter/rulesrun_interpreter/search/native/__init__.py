"""Written in the subset of Python that the WebAssembly back end compiles. Python itself never runs these functions."""

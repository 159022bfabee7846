"""The WebAssembly back end. It has no messages: where it meets a fault, Python plays the same moves and says why."""

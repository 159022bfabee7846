"""The compiler of the typed subset of Python that the run-time library is written in.

Every value is a word. A type says only whether it is a float, or which struct it points to; mypy checks the rest.
"""

from rulesrun_interpreter.backend.wasm.subset.compiler import call, compiled
from rulesrun_interpreter.backend.wasm.subset.names import address_of, field_of, table_of

__all__ = ["address_of", "call", "compiled", "field_of", "table_of"]

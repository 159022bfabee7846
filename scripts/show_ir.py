"""Print a game's intermediate form, after checking that it is well formed.

python scripts/show_ir.py tictactoe --without unrolling
"""

import argparse

import rulesrun
from rulesrun_interpreter.ir.printer import unit_text
from rulesrun_interpreter.ir.verifier import verify
from rulesrun_interpreter.lowering import lower
from rulesrun_interpreter.passes.pipeline import PASSES, prepare

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("game")
parser.add_argument("--without", action="append", default=[], choices=sorted({each.name for each in PASSES}))
parser.add_argument("--plain", action="store_true", help="run no pass at all")
arguments = parser.parse_args()

unit = lower(rulesrun.load(arguments.game, optimise=False).program)
prepare(unit, [each for each in PASSES if not arguments.plain and each.name not in arguments.without])
verify(unit)
print(unit_text(unit), end="")

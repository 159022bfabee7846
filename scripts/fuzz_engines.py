"""Generate well-typed games, and hold the native engine to Python: the same games, moves, events and mistakes.

python scripts/fuzz_engines.py --seconds 600
"""

import sys

from tests.hardening import campaign
from tests.hardening.engines import hold_both_engines
from tests.hardening.programs.games import game_text

if __name__ == "__main__":
    sys.exit(campaign.run(campaign.options(__doc__).parse_args(), game_text, hold_both_engines))

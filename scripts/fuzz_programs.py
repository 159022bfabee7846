"""Generate well-typed games, play them in every build, and hold them to all that is true of any game.

python scripts/fuzz_programs.py --seconds 600
"""

import sys

from tests.hardening import campaign
from tests.hardening.invariants import hold_everything
from tests.hardening.programs.games import game_text

if __name__ == "__main__":
    sys.exit(campaign.run(campaign.options(__doc__).parse_args(), game_text, hold_everything))

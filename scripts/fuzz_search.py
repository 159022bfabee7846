"""Generate well-typed games, and hold the native memory, samples and batches of games to Python's.

python scripts/fuzz_search.py --seconds 600
"""

import sys

from tests.hardening import campaign
from tests.hardening.programs.games import game_text
from tests.search.generated import hold_search

if __name__ == "__main__":
    sys.exit(campaign.run(campaign.options(__doc__).parse_args(), game_text, hold_search))

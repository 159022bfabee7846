"""Mangle the shipped games and the language's tests. The only outcomes are a game or a located error.

python scripts/fuzz_rules.py parser --seconds 600
python scripts/fuzz_rules.py checker --seconds 600
python scripts/fuzz_rules.py types --seconds 600      (statements with no regard for types)
"""

import sys

from tests.hardening import campaign, mutations, soup

STAGES = {
    "parser": (mutations.mangled, mutations.hold_parsed),
    "checker": (mutations.reworded, mutations.hold_checked),
    "types": (soup.soup, soup.hold_soup),
}

if __name__ == "__main__":
    parser = campaign.options(__doc__)
    parser.add_argument("stage", choices=STAGES)
    given = parser.parse_args()
    sys.exit(campaign.run(given, *STAGES[given.stage]))

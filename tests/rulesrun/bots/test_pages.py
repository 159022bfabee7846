"""The Python in the pages on bots and adapters runs."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"
BLOCKS = {
    f"{page}-{number}": block
    for page in ("studying/bots", "programming/adapters")
    for number, block in enumerate(re.findall(r"```python\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.S))
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.slow if "adapters" in name else ()) for name in BLOCKS]
)
def test_a_block_runs(name):
    exec(BLOCKS[name], {})

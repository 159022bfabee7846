"""Freeze the shipped games for a release, with how each plays: at its fewest and most players, and in each variant.

python scripts/record_release.py tests/promises/release_0_3
"""

import argparse
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import rulesrun
from tests.promises.test_frozen_games import played


def settings_of(path: Path) -> Iterator[tuple[int, list[str]]]:
    game = rulesrun.load(path)
    for players in sorted({game.program.player_range[0], game.program.player_range[-1]}):
        yield players, []
    for variant in game.checked.stack.variants:
        yield rulesrun.load(path, variants=[variant]).players, [variant]


def record(folder: Path) -> None:
    shutil.copytree(rulesrun.shipped_games()["finca"].parent, folder / "games", ignore=shutil.ignore_patterns("*_art"))
    cases: list[str] = []
    for path in sorted((folder / "games").glob("*.rules")):
        for players, variants in settings_of(path):
            case = {"game": path.stem, "players": players, "variants": variants, "seed": len(cases) + 1}
            cases.append(json.dumps(case | {"result": played(folder, **case)}))
    (folder / "results.json").write_text("[\n" + ",\n".join(cases) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if (folder / "games").exists():
        parser.error(f"{folder} has its games already, and a release is never recorded again")
    record(folder)

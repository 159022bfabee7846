"""Damage saves at random, and see that each either opens and plays, or is refused with a message.

python scripts/fuzz_saves.py --seconds 600
"""

import argparse
import itertools
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

from rulesrun import RulesError, load
from rulesrun.saves import Save, read_save, write_save
from rulesrun.terminal.match import Match
from rulesrun.terminal.scenes import composed, scene_of

GAMES = ("tictactoe", "kuhn_poker", "pig", "goofspiel", "hearts")
SPLINTERS = (
    *"[]{}:,-#&*!|>?'\"%@`\\\t\r\n\0\x1b\x85\xa0\u2028\ufeff：“한",
    *("\n---\n", "&a ", "*a", "!!python/object ", "<<: ", "? ", "[" * 300, "9" * 30, "9" * 5000, "-1", "null", "~"),
    *('"\\ud800"', '"\\U00110000"', '"\\0"', '""', "[]", "{}", "../x.rules", "use x\n", "    ", "\n  - "),
)


def sound_save(name: str) -> Save:
    game, chance, moves = load(name), random.Random(1), []
    state = game.start(1)
    while not state.over and len(moves) < 20:
        moves.append(chance.choice(state.moves()))
        state.apply(moves[-1])
    return Save.of(game, 1, moves)


def damaged(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice((1, 1, 1, 2, 4))):
        lines = data.split(b"\n")
        # Half of the damage goes to the save's own lines, which are few beside the rules.
        own = [at for at, line in enumerate(lines) if line and not line.startswith(b" " * 8)]
        at = chance.choice(own) if own and chance.random() < 0.5 else chance.randrange(len(lines))
        line, splinter = lines[at], chance.choice(SPLINTERS).encode()
        cut = chance.randint(0, len(line))
        lines[at : at + 1] = chance.choice(
            (
                [],
                [line, line],
                [line[:cut] + splinter + line[cut:]],
                [line[:cut] + line[cut + chance.randint(1, 5) :]],
                [line[:cut] + chance.randbytes(1) + line[cut + 1 :]],
                [line.partition(b":")[0] + b": " + splinter],
                [chance.choice(lines)],
            )
        )
        data = b"\n".join(lines)
    return data[: chance.randrange(len(data) + 1)] if chance.random() < 0.05 else data


def try_to_open(path: Path, original: Save) -> str:
    """Raises AssertionError if it is misread, and anything but RulesError for a crash."""
    try:
        save = read_save(path)
        if not save.edited:
            assert (save.seed, save.moves, save.checksum()) == (original.seed, original.moves, original.checksum())
        game = save.game()
        match = Match(game, save, save.states(game))
        lines = composed(scene_of(match, match.state, 0, None), [], 80, 23)
        assert all(line.text.isprintable() or "\x1b" not in line.text for line in lines)
        write_save(save, path)
        assert read_save(path) == save
    except RulesError as error:
        assert str(error).startswith("error: ") and "\x1b" not in str(error)
        return "refused"
    return "edited" if save.edited else "the same"


def fuzz(folder: Path, seed: int, cases: int | None, seconds: float | None, games=GAMES) -> dict[str, int]:
    path, sound = folder / "save.yaml", []
    for save in map(sound_save, games):
        write_save(save, path)
        sound.append((save, path.read_bytes()))
    tally = {"refused": 0, "edited": 0, "the same": 0, "crashed": 0}
    started = time.monotonic()
    for case in itertools.islice(itertools.count(), cases):
        if seconds is not None and time.monotonic() - started > seconds:
            break
        chance = random.Random(f"{seed} {case}")
        save, data = chance.choice(sound)
        path.write_bytes(data := damaged(data, chance))
        try:
            tally[try_to_open(path, save)] += 1
        except Exception:
            tally["crashed"] += 1
            (kept := folder / f"crash-{case}.yaml").write_bytes(data)
            print(kept, traceback.format_exc(limit=-3), sep="\n", file=sys.stderr, flush=True)
    return tally


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    result = fuzz(Path(tempfile.mkdtemp(prefix="rulesrun-fuzz-")), arguments.seed, None, arguments.seconds)
    print(result)
    sys.exit(bool(result["crashed"]))

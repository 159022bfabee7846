"""Print pip constraints that hold each dependency of the product at the lower bound that pyproject.toml gives it."""

import re
import sys
import tomllib
from pathlib import Path

FOR_DEVELOPERS = ("dev", "test")


def lowest_versions(project: dict) -> list[str]:
    extras = [needs for name, needs in project["optional-dependencies"].items() if name not in FOR_DEVELOPERS]
    pins = []
    for needs in (project["dependencies"], *extras):
        for requirement in needs:
            if requirement.startswith(f"{project['name']}["):
                continue
            if not (bound := re.match(r"([\w.-]+)(?:\[.*\])? *>= *([\w.]+)", requirement)):
                sys.exit(f"`{requirement}` in pyproject.toml has no lower bound")
            pins.append(f"{bound[1]}=={bound[2]}")
    return pins


if __name__ == "__main__":
    text = (Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8")
    print(*lowest_versions(tomllib.loads(text)["project"]), sep="\n")

"""Print pip constraints that pin each dependency to the lowest version that pyproject.toml admits."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in map(Requirement, project["dependencies"]):
    (lowest,) = (each.version for each in requirement.specifier if each.operator == ">=")
    print(f"{requirement.name}=={lowest}")

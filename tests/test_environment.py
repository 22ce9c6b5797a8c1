"""environment.yml asks conda for the versions that pyproject.toml asks pip for."""

import re
import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


def by_name(lines):
    requirements = [Requirement(line) for line in lines if isinstance(line, str)]
    return {item.name.removesuffix("-base"): set(item.specifier) for item in requirements}


def test_conda_has_the_same_lower_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    pip = by_name([*project["dependencies"], *extras["plot"], *extras["lab"]])
    conda = by_name(yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"][1:])
    assert pip.keys() - conda.keys() == {"pacsym", "latex2mathml"}  # These two come through pip.
    assert [name for name in pip.keys() & conda.keys() if not pip[name] <= conda[name]] == []


def test_binder_can_read_the_version_of_python():
    lines = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    assert re.fullmatch(r"python=3\.\d+", lines[0])

import json
import os
import pathlib
import subprocess

import numpy as np
import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]


def real_file(name):
    path = pathlib.Path(os.environ.get("VOXELSCOPE_DATA", ROOT.parent / "shared/data")) / name
    if not path.exists():
        pytest.skip(f"real data is absent: {path}")
    return path


def program(name):
    return os.path.join(os.environ.get("VOXELSCOPE_PROGRAMS", ROOT / "build/bin"), name)


def run_cli(*words):
    return subprocess.run([program("voxelscope-cli"), *map(str, words)], capture_output=True, text=True)


def cli_json(*words):
    ended = run_cli(*words, "--iterations", 1, "--json")
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)


def hills(count=20000, seed=1):
    """A wavy sheet below the origin, on both sides of zero, with a few stray points."""
    random = np.random.default_rng(seed)
    x, y = random.uniform(-2, 2, (2, count))
    sheet = np.stack([x, y, 0.3 * np.sin(2 * x) * np.cos(1.5 * y) - 3 + random.normal(0, 0.003, count)], axis=1)
    return np.vstack([sheet, random.uniform(-2, 2, (40, 3))]).astype(np.float32)


@pytest.fixture
def points():
    return hills()

"""Runs the manual's commands, and follows its links."""

import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from conftest import ROOT, program

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PROGRAM = re.compile(r"(\./run cli|voxelscope-cli) ")
# A command that names one of these must get as far as missing it, which shows that its options are right.
ABSENT = ["drive.bag", "second.pth", "camera.onnx", "dump.npz"]
SMALL_ROOM = "sample:room?points=6000"


def commands():
    # The figures on the page of timings need a GPU, real data or hours.
    for page in (page for page in PAGES if page.name != "performance.md"):
        for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL):
            lines = [line for line in block.replace("\\\n", "").splitlines() if PROGRAM.match(line)]
            lines = [line for line in lines if " bench" not in line and "| man" not in line]
            if lines:
                yield pytest.param(lines, id=page.stem)


def run(line, folder):
    line = PROGRAM.sub(shlex.quote(program("voxelscope-cli")) + " ", line, count=1)
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]  # This Python has NumPy.
    return subprocess.run(["bash", "-c", line], cwd=folder, env=os.environ | {"PATH": path},
                          capture_output=True, text=True)


def write_tetrahedron(path):
    corners = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"]
    facets = ("facet normal 0 0 0\nouter loop\n" + "".join(f"vertex {c}\n" for c in face) + "endloop\nendfacet\n"
              for face in itertools.combinations(corners, 3))
    path.write_text("solid part\n" + "".join(facets) + "endsolid part\n")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Small stand-ins for the user's files that the manual names."""
    folder = tmp_path_factory.mktemp("manual")

    def make(words):
        ended = run(f"voxelscope-cli {words}", folder)
        assert ended.returncode == 0, ended.stderr

    for name in "tiles", "velodyne", "handed-in":
        (folder / name).mkdir()
    for name in "scan.pcd", "scan.ply", "scan.las", "source.pcd", "target.pcd", "tiles/a.ply":
        make(f"normals --input '{SMALL_ROOM}' --iterations 1 --save-points {name}")
    make("normals --input scan.pcd --voxel 0.05 --normal-radius 0.15 --iterations 1 --save-normals mine.csv")
    make("normals --input scan.pcd --voxel 0.05 --backend pcl --iterations 1 --save-normals pcl.pcd")
    write_tetrahedron(folder / "part.stl")
    make("normals --input part.stl --surface-points 2000 --iterations 1 --save-points part.csv")
    np.savetxt(folder / "part.xyz", np.loadtxt(folder / "part.csv", delimiter=",", skiprows=1, usecols=range(3)))

    make("normals --input 'sample:street?points=6000' --iterations 1 --save-points street.npy")
    street = np.load(folder / "street.npy")
    sweep = np.stack([street["x"], street["y"], street["z"], street["z"] * 0], axis=-1).astype(np.float32)
    for name in "scan.bin", "velodyne/000000.bin", "velodyne/000001.bin":
        sweep.tofile(folder / name)
    (folder / "poses.txt").write_text(2 * "1 0 0 0 0 1 0 0 0 0 1 0\n")

    Image.fromarray(np.random.default_rng(1).integers(0, 256, (900, 1600, 3), np.uint8)).save(folder / "photo.png")
    (folder / "rig.json").write_text("""{"lidar": {"file": "scan.bin"}, "cameras": [{"name": "FRONT",
        "image": "photo.png", "width": 1600, "height": 900, "intrinsics": [[1266, 0, 800], [0, 1266, 450], [0, 0, 1]],
        "camera_to_lidar": [[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]]}]}""")
    np.save(folder / "I.npy", np.array([[0, 1, 2, 3], [0, 1, 2, 4]], np.int32))
    np.save(folder / "F.npy", np.ones((2, 4), np.float32))
    (folder / "net.json").write_text('{"layers": [{"type": "subm"}]}')
    make("lab start sum --solution -o handed-in/sum.cu")
    shutil.copy(ROOT / "examples/own-estimator/normals.py", folder / "mine.py")
    return folder


@pytest.mark.parametrize("lines", commands())
def test_a_block_of_commands_runs(lines, files, tmp_path):
    folder = shutil.copytree(files, tmp_path / "files")
    for line in lines:
        ended = run(line, folder)
        absent = [name for name in ABSENT if name in line]
        if absent:
            assert ended.returncode == 1 and absent[0] in ended.stderr, f"{line}\n{ended.stderr}"
        else:
            may_fail_a_gate = "--max-" in line or "lab check" in line
            assert ended.returncode in ((0, 3) if may_fail_a_gate else (0,)), f"{line}\n{ended.stderr}"


def prose_of(page):
    return re.sub(r"`[^`\n]*\]\([^`\n]*`", "", re.sub(r"(?ms)^(`{3,}).*?^\1$", "", page.read_text()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_its_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose_of(target))
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], link

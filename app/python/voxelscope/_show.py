"""The window, on arrays."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from typing import Any

from ._calls import warn
from ._clouds import Path
from ._compare import compare_report

_NO_WINDOW = (
    "the window is not installed: pip builds this module without Qt. In Voxelscope's checkout, `./run build` makes "
    "build/bin/voxelscope. Put that on the PATH, or name it in VOXELSCOPE_WINDOW. Or use "
    "compare(..., save_study='my.vxs'), and open that file on a machine that has the window")
_NO_DISPLAY = "there is no display for the window; use compare(..., save_study='my.vxs'), and open that file elsewhere"


def _run_window(command: list[str], folder: "tempfile.TemporaryDirectory[str]") -> str:
    """Returns why it failed, if it did."""
    with folder:
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace")
    return f"the window ended with the code {ended.returncode}: {ended.stderr.strip()}" if ended.returncode else ""


def show(points: Any, against: Any = None, *, wait: bool | None = None, screenshot: Path | None = None,
         size: str | None = None, **flags: Any) -> None:
    """Opens the window on points, or on what normals() returned, beside any side that compare() takes.

    wait: whether to return only once the window is closed. By default a script waits, and a notebook does not.
    screenshot: a PNG to save the window as, in place of leaving it open.
    size: the window's, as "1366x768".

    The other keywords are those of normals() and compare().
    """
    window = shutil.which(os.environ.get("VOXELSCOPE_WINDOW", "voxelscope"))
    if window is None:
        raise FileNotFoundError(_NO_WINDOW)
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        raise RuntimeError(_NO_DISPLAY)
    folder = tempfile.TemporaryDirectory(prefix="voxelscope-")
    study = os.fspath(flags.pop("save_study", None) or os.path.join(folder.name, "python.vxs"))
    compare_report(points, against, {"iterations": 3, **flags, "save_study": study})
    command = [window, os.path.abspath(study)]
    command += [f"--{flag}={value}" for flag, value in (("screenshot", screenshot), ("size", size)) if value]
    if wait is None:
        wait = screenshot is not None or not (hasattr(sys, "ps1") or "ipykernel" in sys.modules)
    if not wait:
        threading.Thread(target=lambda: warn(filter(None, [_run_window(command, folder)])), daemon=True).start()
    elif failure := _run_window(command, folder):
        raise RuntimeError(failure)

"""Fails on an include that breaks the order of layers, which it reads from the architecture page."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Documented headers keep their paths, wherever their code has moved.
PUBLIC_PATHS = {"core/io/normals_writer.hpp": "core/normals/writer.hpp"}
MAY_INCLUDE = {
    "core": {"core"},
    "kernels": {"core", "kernels"},
    "widgets": {"core", "widgets"},
    "app": {"core", "kernels", "widgets", "app"},
}


def read_layers() -> list[list[str]]:
    """The folders of core on each line of the diagram, from the lowest line up."""
    diagram = (ROOT / "docs/architecture.md").read_text().split("```layers\n")[1].split("```")[0]
    return [line.split("#")[0].split() for line in reversed(diagram.splitlines())]


def fault_of(source: str, header: str, layers: list[list[str]]) -> str | None:
    top, folder = PUBLIC_PATHS.get(source, source).split("/")[:2]
    header_top, header_folder = PUBLIC_PATHS.get(header, header).split("/")[:2]
    if header_top not in MAY_INCLUDE[top]:
        return f"{top} may not use {header_top}"
    if top != "core" or folder == header_folder:
        return None
    level = {name: height for height, names in enumerate(layers) for name in names}
    for name in (folder, header_folder):
        if name not in level:
            return f"core/{name} is not in the diagram"
    return None if level[header_folder] < level[folder] else f"{header_folder} is not below {folder}"


def main() -> int:
    layers = read_layers()
    faults = 0
    for top in MAY_INCLUDE:
        for path in sorted((ROOT / top).rglob("*")):
            if path.suffix not in {".cpp", ".hpp", ".cu", ".cuh"}:
                continue
            source = path.relative_to(ROOT).as_posix()
            for header in re.findall(r'^#include "(\w+/[^"]+)"', path.read_text(), re.MULTILINE):
                if fault := fault_of(source, header, layers):
                    print(f"{source} includes {header}: {fault}", file=sys.stderr)
                    faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

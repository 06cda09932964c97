"""Times PyTorch versions of three steps, as an outside baseline for `voxelscope-cli bench`.

Usage: pytorch.py voxels|pool|layer FOLDER

FOLDER holds the step's arrays as .npy, with Voxelscope's answer in expected.npy, and gets times.json. Times are
by CUDA events, with all data on the device and the L2 cache flushed. Where a step can be written in several ways,
each is timed and the fastest counts.
"""

import importlib
import json
import math
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

numpy: Any = importlib.import_module("numpy")
torch: Any = importlib.import_module("torch")

Step = Callable[[], Any]
WARMUPS = 3
RUNS = 21


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.times: dict[str, list[float]] = {}
        self.differences: list[float] = []
        self.filler = torch.empty(2 * torch.cuda.get_device_properties(0).L2_cache_size, dtype=torch.uint8, device=0)

    def load(self, name: str) -> Any:
        return torch.from_numpy(numpy.load(self.folder / f"{name}.npy")).cuda()

    def time(self, measure: str, step: Step) -> None:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        times = []
        for _ in range(WARMUPS + RUNS):
            self.filler.zero_()
            start.record()
            step()
            end.record()
            end.synchronize()
            times.append(start.elapsed_time(end))
        self.times[measure] = min(times[WARMUPS:], self.times.get(measure, times[WARMUPS:]), key=statistics.median)

    def time_as_graph(self, measure: str, step: Step) -> None:
        """Without Python's cost for each launch. The step may not wait for the GPU."""
        step()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            step()
        self.time(measure, graph.replay)

    def check(self, result: Any, expected: Any) -> None:
        same_shape = result.shape == expected.shape
        difference = float((result - expected).norm() / expected.norm()) if same_shape else 1.0
        self.differences.append(difference if math.isfinite(difference) else 1.0)


def voxels(bench: Bench) -> None:
    points, inverse = bench.load("points"), 1 / bench.load("voxel")

    def centroids() -> Any:
        cells = (points * inverse).floor_()
        low, high = torch.stack(torch.aminmax(cells, dim=0)).tolist()
        x, y, z = (int(top - bottom) + 1 for bottom, top in zip(low, high))
        # A sort of 32-bit keys takes half the passes.
        cells = cells.to(torch.int32 if x * y * z < 2**31 else torch.int64)
        first = int(low[0]) + x * (int(low[1]) + y * int(low[2]))
        keys = cells[:, 0].add(cells[:, 1], alpha=x).add_(cells[:, 2], alpha=x * y).sub_(first)
        _, owners, counts = torch.unique(keys, return_inverse=True, return_counts=True)
        return points.new_zeros(len(counts), 3).index_add_(0, owners, points).div_(counts[:, None])

    bench.check(centroids(), bench.load("expected"))
    bench.time("centroids", centroids)


def pool(bench: Bench) -> None:
    """As for Voxelscope's pool, the table is built and the features are channel-last before the clock starts."""
    expected = bench.load("expected").flatten(1).T
    features = bench.load("features").permute(0, 2, 3, 1).flatten(0, 2).contiguous()
    cells, pixels = torch.unique(bench.load("samples"), dim=0).T.contiguous()
    starts = torch.searchsorted(cells, torch.arange(len(expected), dtype=cells.dtype, device=0), out_int32=True)

    def by_bags() -> Any:
        return torch.nn.functional.embedding_bag(pixels, features, starts, mode="max")

    def by_scatter() -> Any:
        pooled = features.new_zeros(expected.shape)
        return pooled.index_reduce_(0, cells, features.index_select(0, pixels), "amax", include_self=False)

    for step in (by_bags, by_scatter):
        bench.check(step(), expected)
        bench.time_as_graph("pool", step)


def layer(bench: Bench) -> None:
    """A 3 x 3 x 3 submanifold layer in float16."""
    sites, features, weights = bench.load("indices").long(), bench.load("features").half(), bench.load("weights").half()
    # With an empty cell after each row and layer, no neighbour's key wraps round.
    _, z, y, x = (sites.amax(dim=0) + 2).tolist()
    strides = torch.tensor([z * y * x, y * x, x, 1], device=0)
    steps = torch.arange(-1, 2, device=0)
    taps = (torch.cartesian_prod(steps, steps, steps) * strides[1:]).sum(dim=1)
    count = len(sites)

    def rule_book() -> Any:
        """Each site's 27 neighbours, with `count` where there is none."""
        keys = (sites * strides).sum(dim=1)
        ordered, rows = keys.sort()
        wanted = keys[:, None] + taps
        found = torch.searchsorted(ordered, wanted).clamp_(max=count - 1)
        return torch.where(ordered[found] == wanted, rows[found], count)

    table = rule_book()
    padded = torch.cat([features, features.new_zeros(1, features.shape[1])])
    matrices = weights.flatten(1, 3).permute(1, 2, 0).contiguous()
    outputs = [(table[:, tap] < count).nonzero()[:, 0] for tap in range(27)]
    pairs = [(tap, rows, table[rows, tap]) for tap, rows in enumerate(outputs) if tap != 13 and len(rows) > 0]

    def by_one_product() -> Any:
        return torch.nn.functional.embedding(table, padded).flatten(1) @ matrices.flatten(0, 1)

    def by_taps() -> Any:
        result = features @ matrices[13]
        for tap, to, source in pairs:
            result.index_add_(0, to, features.index_select(0, source) @ matrices[tap])
        return result

    bench.time_as_graph("rule book", rule_book)
    for step in (by_one_product, by_taps):
        bench.check(step(), bench.load("expected"))
        bench.time_as_graph("layer", step)


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("this PyTorch cannot use the GPU; install a build for CUDA")
    bench = Bench(Path(sys.argv[2]))
    with torch.inference_mode():
        {"voxels": voxels, "pool": pool, "layer": layer}[sys.argv[1]](bench)
    report = {"version": torch.__version__, "ms": bench.times, "differences": bench.differences}
    (bench.folder / "times.json").write_text(json.dumps(report))


if __name__ == "__main__":
    main()

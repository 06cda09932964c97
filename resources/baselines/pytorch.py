"""Times PyTorch versions of our steps, as an outside baseline for `voxelscope-cli bench`.

Usage: pytorch.py STEP FOLDER

FOLDER holds the step's arrays as .npy, with Voxelscope's answer in expected.npy, and gets times.json. Times are
by CUDA events, with all data on the device and the L2 cache flushed. Where a step can be written in several ways,
each is timed and the fastest counts.
"""

import functools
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

    def time(self, measure: str, step: Step, runs: int = RUNS) -> None:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        times = []
        for _ in range(WARMUPS + runs):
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


def nearest(bench: Bench) -> None:
    """From centroids to curvatures, by comparing all pairs."""
    points, neighbours = bench.load("points"), int(bench.load("neighbours"))
    wide = points.double()
    squares = wide.square().sum(dim=1)

    def fit() -> Any:
        # The product form of a distance cancels badly in float32.
        found = torch.cat([torch.addmm(squares, part, wide.T, alpha=-2).float().topk(neighbours, largest=False).indices
                           for part in wide.split(4096)])
        offsets = points[found] - points[found].mean(dim=1, keepdim=True)
        values = torch.cat([torch.linalg.eigh(part).eigenvalues for part in (offsets.mT @ offsets).split(16384)])
        return values[:, 0] / values.sum(dim=1)

    bench.check(fit(), bench.load("expected"))
    bench.time("search and fit", fit, runs=3)


def sums(bench: Bench) -> None:
    """lift-sum as a sparse matrix of weights, times the features."""
    expected, lines, depths = bench.load("expected"), bench.load("lines"), bench.load("depths")
    x_min, y_min, cell, z_min, z_max, truncates = bench.load("grid").tolist()
    _, rows, columns = expected.shape
    features, weights = bench.load("features"), bench.load("weights").flatten()
    per_camera = lines.shape[1]

    def table() -> Any:
        x, y, z = (lines[:, None, :, 0] + depths[:, None, None] * lines[:, None, :, 1]).flatten(0, 2).unbind(1)
        places = (x - x_min) / cell, (y - y_min) / cell
        column, row = ((place if truncates else place.floor()).int() for place in places)
        inside = (column >= 0) & (column < columns) & (row >= 0) & (row < rows) & (z >= z_min) & (z < z_max)
        samples = inside.nonzero()[:, 0]
        cells, order = (row * columns + column)[samples].sort()
        samples = samples[order]
        every_cell = torch.arange(rows * columns + 1, dtype=cells.dtype, device=0)
        starts = torch.searchsorted(cells, every_cell, out_int32=True)
        return starts, (samples // (len(depths) * per_camera) * per_camera + samples % per_camera).int(), samples.int()

    starts, pixels, samples = table()
    by_pixel = features.permute(0, 2, 3, 1).flatten(0, 2).contiguous()

    def by_cusparse() -> Any:
        size = (rows * columns, len(by_pixel))
        return torch.sparse_csr_tensor(starts, pixels, weights.index_select(0, samples), size) @ by_pixel

    bench.check(by_cusparse(), expected.flatten(1).T)
    bench.time("table", table)
    bench.time("pool", by_cusparse)


def dense(bench: Bench, number: Any, tf32: bool = False) -> None:
    """A 3 x 3 x 3 convolution of a whole grid, by the fastest of cuDNN's algorithms."""
    channels, *shape = (int(extent) for extent in bench.load("shape"))
    torch.backends.cudnn.benchmark, torch.backends.cudnn.allow_tf32 = True, tf32
    for layout in torch.channels_last_3d, torch.contiguous_format:
        grid, weights = (torch.randn(size, dtype=number, device=0).contiguous(memory_format=layout)
                         for size in ((1, channels, *shape), (channels, channels, 3, 3, 3)))
        bench.time_as_graph("layer", functools.partial(torch.nn.functional.conv3d, grid, weights, padding=1))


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


def rule_books(bench: Bench) -> Any:
    """Each output's 27 inputs, with the number of inputs where there is none."""
    sites, stride, shape = bench.load("indices").long(), int(bench.load("stride")), bench.load("shape").long()
    # With two empty cells after each row and layer, no neighbour's key wraps round.
    _, z, y, x = (sites.amax(dim=0) + 3).tolist()
    strides = torch.tensor([z * y * x, y * x, x, 1], device=0)
    steps = torch.cartesian_prod(*[torch.arange(-1, 2, device=0)] * 3)
    taps = (steps * strides[1:]).sum(dim=1)

    def rule_book() -> Any:
        centres = keys = (sites * strides).sum(dim=1)
        if stride > 1:
            places = sites[:, None, 1:] - steps
            centres = (keys[:, None] - taps)[((places % stride == 0) & (places < stride * shape)).all(dim=2)].unique()
        ordered, rows = keys.sort()
        wanted = centres[:, None] + taps
        found = torch.searchsorted(ordered, wanted).clamp_(max=len(sites) - 1)
        return torch.where(ordered[found] == wanted, rows[found], len(sites))

    if stride > 1:
        bench.time("rule book", rule_book)
    else:
        bench.time_as_graph("rule book", rule_book)
    return rule_book()


def layer(bench: Bench) -> None:
    """A 3 x 3 x 3 layer in each precision, and a dense product with as many multiply-adds."""
    table = rule_books(bench)
    for name, number in ("fp16", torch.half), ("tf32", torch.float), ("fp32", torch.float):
        torch.backends.cuda.matmul.allow_tf32 = name == "tf32"
        products(bench, name, table, bench.load("features").to(number), bench.load("weights").to(number))


def products(bench: Bench, name: str, table: Any, features: Any, weights: Any) -> None:
    padded = torch.cat([features, features.new_zeros(1, features.shape[1])])
    matrices = weights.flatten(1, 3).permute(1, 2, 0).contiguous()
    outputs = [(table[:, tap] < len(features)).nonzero()[:, 0] for tap in range(27)]
    pairs = [(tap, rows, table[rows, tap]) for tap, rows in enumerate(outputs) if len(rows) > 0]

    def by_one_product() -> Any:
        return torch.nn.functional.embedding(table, padded).flatten(1) @ matrices.flatten(0, 1)

    def by_taps() -> Any:
        result = features.new_zeros(len(table), matrices.shape[2])
        for tap, to, source in pairs:
            result.index_add_(0, to, features.index_select(0, source) @ matrices[tap])
        return result

    for step in (by_one_product, by_taps):
        bench.check(step(), bench.load("expected"))
        bench.time_as_graph(f"layer, {name}", step)
    depth = round(sum(map(len, outputs)) / len(table) * features.shape[1] / 8) * 8
    left, right = (torch.randn(size, dtype=features.dtype, device=0)
                   for size in ((len(table), depth), (depth, matrices.shape[2])))
    bench.time_as_graph(f"dense product, {name}", lambda: left @ right)


STEPS: dict[str, Callable[[Bench], None]] = {
    "voxels": voxels, "nearest": nearest, "pool": pool, "sums": sums, "layer": layer,
    "dense": functools.partial(dense, number=torch.float), "dense-fp16": functools.partial(dense, number=torch.half),
    "dense-tf32": functools.partial(dense, number=torch.float, tf32=True)}


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("this PyTorch cannot use the GPU; install a build for CUDA")
    bench = Bench(Path(sys.argv[2]))
    with torch.inference_mode():
        STEPS[sys.argv[1]](bench)
    report = {"version": torch.__version__, "ms": bench.times, "differences": bench.differences}
    (bench.folder / "times.json").write_text(json.dumps(report))


if __name__ == "__main__":
    main()

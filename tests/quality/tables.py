"""Prints the manual's tables of the method auto, of the suggested sizes and of wrong signs.

Usage: PYTHONPATH=build/python python3 tests/quality/tables.py
"""

import numpy as np
import shapes
import voxelscope as vs
from scipy.spatial import cKDTree

SHAPES = [shapes.gear, shapes.cone, shapes.tetrahedron, shapes.five_solids, shapes.knotted_tube,
          shapes.lumpy_ellipsoid, shapes.sphere]
NOISES = [0, 0.00125, 0.006]
COUNTS = [6, 8, 11, 16, 22, 30, 45, 64, 90, 128, 180, 256, 360, 512, 724, 1024]
SAMPLES = ["room", "street", "city", "shapes"]
POINTS, JUDGED = 100_000, 5_000


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def angles(normals, truth):
    """In degrees, ignoring sign. A missing normal counts as a right angle."""
    return np.degrees(np.arccos(np.minimum(np.abs((np.nan_to_num(normals) * truth).sum(1)), 1)))


def rms(values):
    return np.sqrt(np.mean(values ** 2))


def plain_fits(points, judged):
    """For each k, the normals of the first points, from SciPy's search and NumPy's eigenvectors."""
    near = points[cKDTree(points).query(points[:judged], max(COUNTS))[1]]
    for count in COUNTS:
        offsets = near[:, :count] - near[:, :count].mean(1, keepdims=True)
        yield count, np.linalg.eigh(offsets.transpose(0, 2, 1) @ offsets)[1][:, :, 0]


def auto_against_the_best_k():
    ratios, on_clean = [], {}
    for shape in SHAPES:
        random = np.random.default_rng(1)
        clean, truth = shapes.sample(shape(), POINTS, random)
        cells = []
        for noise in NOISES:
            points = clean + random.normal(0, noise * np.linalg.norm(np.ptp(clean, axis=0)), clean.shape)
            fitted = vs.normals(points, method="auto", voxel=0, orient="viewpoint").point_normals
            ours = angles(fitted[:JUDGED], truth[:JUDGED])
            plain = {count: angles(normals, truth[:JUDGED]) for count, normals in plain_fits(points, JUDGED)}
            best = min(map(rms, plain.values()))
            cells.append(f"{rms(ours):.2f} / {best:.2f}")
            ratios.append(rms(ours) / best)
            if noise == 0:
                on_clean[shape.__name__] = round(ours.mean() / plain[30].mean(), 2)
        row(shape.__name__.replace("_", " "), *cells)
    print(f"Over the best k: {np.exp(np.log(ratios).mean()):.2f} as a geometric mean, and {max(ratios):.2f} at most.")
    print(f"With no noise, its mean error over that of k = 30: {on_clean}\n")


def suggested_sizes():
    for name in SAMPLES:
        sample = f"sample:{name}"
        settings = vs.normals(sample, orient="viewpoint").settings
        voxel, radius = settings["voxel"], settings["radius"]
        suggested = vs.sweep(sample, voxel=[voxel], radius=[radius]).runs[0]
        runs = vs.sweep(sample, voxel=[voxel / 2, voxel], radius=[radius * f for f in (0.6, 0.8, 1, 1.3, 1.7)]).runs
        best = min(run.error_deg for run in runs if run.covered >= 0.95 * suggested.covered)
        row(f"`{name}`", f"{voxel:.3g} / {radius:.3g}", f"{suggested.error_deg:.2f}°", f"{best:.2f}°")
    print()


def wrong_signs():
    for name in SAMPLES:
        row(f"`{name}`", *(f"{100 * vs.compare(f'sample:{name}', 'truth', orient=rule).wrong_way:.2g}%"
                           for rule in ("auto", "consistent", "viewpoint")))


if __name__ == "__main__":
    auto_against_the_best_k()
    suggested_sizes()
    wrong_signs()

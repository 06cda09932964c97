"""Closed shapes as triangles [T, 3, 3], and random points on them with their true normals."""

import itertools

import numpy as np


def surface(rows):
    """The triangles of a grid of vertices [R, C, 3] whose rows are closed loops."""
    a, b = rows[:-1], rows[1:]
    c, d = np.roll(b, -1, 1), np.roll(a, -1, 1)
    return np.concatenate([np.stack(corners, 2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])


def turned(profile, sides=200, outline=lambda angle: 1):
    """A profile of (radius, height) turned about z."""
    angle = np.arange(sides) * 2 * np.pi / sides
    x, y = outline(angle) * np.cos(angle), outline(angle) * np.sin(angle)
    return surface(np.array([np.c_[radius * x, radius * y, np.full(sides, z)] for radius, z in profile]))


def prism(radius, height, sides=200, outline=lambda angle: 1):
    return turned([(0, 0), (radius, 0), (radius, height), (0, height)], sides, outline)


def gear():
    return prism(1, 0.35, 12 * 16, lambda angle: 1 + 0.1 * np.clip(2 * np.sin(12 * angle), -1, 1))


def cone():
    return turned([(0, 0), (1, 0), (0, 2)])


def tetrahedron():
    return np.array(list(itertools.combinations([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)], 3)), float)


def sphere():
    return turned([(np.sin(angle), np.cos(angle)) for angle in np.linspace(0, np.pi, 500)], 1000)


def five_solids():
    solids = [prism(1, 1.5, 4), cone(), sphere(), prism(0.7, 2), tetrahedron() * 0.8]
    return np.concatenate([solid + [2.6 * place, 0, 0] for place, solid in enumerate(solids)])


def knotted_tube():
    t = np.linspace(0, 2 * np.pi, 2000)
    path = np.c_[np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)]
    along = np.c_[np.cos(t) + 4 * np.cos(2 * t), 4 * np.sin(2 * t) - np.sin(t), -3 * np.cos(3 * t)]
    across = unit(np.cross(along, [0, 0, 1]))
    up = unit(np.cross(along, across))
    around = (np.arange(200) * 2 * np.pi / 200)[:, None]
    return surface(path[:, None] + 0.4 * (np.cos(around) * across[:, None] + np.sin(around) * up[:, None]))


def lumpy_ellipsoid():
    ball = sphere()
    return ball * (1 + 0.12 * np.sin(7 * ball).prod(-1, keepdims=True)) * [1.4, 1, 0.7]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def sample(triangles, count, random):
    """Points that are spread evenly by area, and the normals of their faces."""
    crosses = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(crosses, axis=1)
    faces = random.choice(len(areas), count, p=areas / areas.sum())
    return (random.dirichlet([1, 1, 1], count)[:, :, None] * triangles[faces]).sum(1), unit(crosses[faces])

"""Each framework's view transform, restated from its source in plain NumPy, and a rig to try them on."""

import json
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Rules:
    depths: tuple
    low: tuple
    high: tuple
    cell: float
    ego: bool
    xy: bool
    resize: float
    crop: tuple  # Left, top, width and height.
    truncate: bool = True
    ends: bool = True

    def view(self):
        return ["--resize", self.resize, "--crop", ",".join(map(str, self.crop))]


RULES = {
    "lss": Rules((4, 45, 1), (-50, -50, -10), (50, 50, 10), 0.5, True, True, 0.22, (0, 48, 352, 128)),
    "bevdet": Rules((1, 60, 1), (-51.2, -51.2, -5), (51.2, 51.2, 3), 0.8, True, False, 0.44, (0, 140, 704, 256)),
    "bevfusion": Rules((1, 60, 0.5), (-54, -54, -10), (54, 54, 10), 0.3, False, True, 0.48, (32, 176, 704, 256)),
}


def pose(yaw, pitch, roll, place):
    def turn(first, second, degrees):
        matrix = np.eye(4)
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        matrix[np.ix_([first, second], [first, second])] = [[cos, -sin], [sin, cos]]
        return matrix

    matrix = turn(0, 1, yaw) @ turn(2, 0, pitch) @ turn(1, 2, roll)
    matrix[:3, 3] = place
    return matrix


def ring(seed, cameras=6):
    random = np.random.default_rng(seed)
    optical = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])

    def camera(i):
        focal, (dx, dy) = random.uniform(1100, 1300), random.normal(0, 20, 2)
        yaw, pitch, roll = random.normal(0, 1, 3)
        to_lidar = pose(90 + 360 * i / cameras + yaw, pitch, roll, random.normal(0, 0.4, 3)) @ optical
        return {"name": f"CAM{i}", "width": 1600, "height": 900, "camera_to_lidar": to_lidar.tolist(),
                "intrinsics": [[focal, 0, 800 + dx], [0, focal + 3, 450 + dy], [0, 0, 1]]}

    return {"lidar": {"lidar_to_ego": pose(-89.9, 0.3, -1.4, (0.94, 0, 1.84)).tolist()},
            "cameras": [camera(i) for i in range(cameras)]}


def read_rig(path):
    return json.loads(path.read_text())


def frustum(rig, index, rules, rows, columns, number):
    """[depths, rows, columns, 3] in the map's frame."""
    camera = rig["cameras"][index]
    left, top, width, height = rules.crop
    if rules.ends:
        u, v = np.linspace(0, width - 1, columns), np.linspace(0, height - 1, rows)
    else:
        u, v = (np.arange(columns) + 0.5) * width / columns - 0.5, (np.arange(rows) + 0.5) * height / rows - 0.5
    d, v, u = (axis.astype(number) for axis in np.meshgrid(np.arange(*rules.depths), v, u, indexing="ij"))
    u, v = (u + number(left)) / number(rules.resize), (v + number(top)) / number(rules.resize)
    to_map = np.array(camera["camera_to_lidar"])
    to_map = (np.array(rig["lidar"]["lidar_to_ego"]) @ to_map if rules.ego else to_map).astype(number)
    combined = to_map[:3, :3] @ np.linalg.inv(np.array(camera["intrinsics"], number))
    return np.stack([u * d, v * d, d], -1) @ combined.T + to_map[:3, 3]


def lift_and_sum(rig, rules, features, weights, number=np.float64):
    low, span = np.array(rules.low, number), np.subtract(rules.high, rules.low)
    size = np.array([rules.cell, rules.cell, span[2]], number)
    counts = np.round(span / size).astype(int)
    pooled = np.zeros((counts[0], counts[1], features.shape[1]), number)
    for index, (own, weight) in enumerate(zip(features.astype(number), weights.astype(number))):
        place = (frustum(rig, index, rules, *own.shape[1:], number) - low) / size
        cell = (place if rules.truncate else np.floor(place)).astype(int)
        kept = ((cell >= 0) & (cell < counts)).all(-1)
        np.add.at(pooled, (cell[kept, 0], cell[kept, 1]), (weight[..., None] * own.transpose(1, 2, 0))[kept])
    return pooled.transpose((2, 0, 1) if rules.xy else (2, 1, 0))


def fast_bev(rig, features, resize, crop, number=np.float64):
    """Its volume, [C, x, y, z]."""
    counts, size = np.array([200, 200, 4]), np.array([0.5, 0.5, 1.5])
    corners = np.indices(counts).reshape(3, -1).T * size + (np.array([0, 0, -1]) - counts / 2 * size)
    corners = np.c_[corners, np.ones(len(corners))].astype(number)
    volume = np.zeros((features.shape[1], len(corners)), number)
    stride = crop[2] / features.shape[3]
    for camera, own in zip(rig["cameras"], features):
        view = np.array([[resize, 0, -crop[0]], [0, resize, -crop[1]], [0, 0, stride]]) / stride
        projection = view @ camera["intrinsics"] @ np.linalg.inv(camera["camera_to_lidar"])[:3]
        x, y, z = projection.astype(number) @ corners.T
        x, y = np.round(x / z).astype(int), np.round(y / z).astype(int)
        seen = (x >= 0) & (y >= 0) & (x < own.shape[2]) & (y < own.shape[1]) & (z > 0)
        volume[:, seen] = own[:, y[seen], x[seen]]
    return volume.reshape(-1, *counts)

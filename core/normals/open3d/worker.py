"""Runs Open3D for Voxelscope, which sends points and jobs over standard input and reads the answers there.

The layouts below match open3d_runner.cpp. Only Open3D's own calls are timed.
"""

import sys

# With -c, Python would look for modules in the user's current folder first.
sys.path = [entry for entry in sys.path if entry]

import importlib  # noqa: E402
import os  # noqa: E402
import socket  # noqa: E402
import struct  # noqa: E402
import time  # noqa: E402
from typing import Any, NamedTuple  # noqa: E402

COUNT = struct.Struct("=Q")
TIMES = struct.Struct("=2d")
JOB = struct.Struct("=7d")
RUN = b"r"

parent = socket.socket(fileno=0)


class Job(NamedTuple):
    """A zero stands for no downsampling, no radius, or no limit on the neighbours."""

    voxel: float
    radius: float
    neighbours: float
    faces_point: float
    x: float
    y: float
    z: float


def receive(size: int) -> bytearray:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        count = parent.recv_into(rest)
        if count == 0:
            sys.exit()
        rest = rest[count:]
    return data


def send(data: bytes) -> None:
    parent.sendall(COUNT.pack(len(data)))
    parent.sendall(data)


def run(geometry: Any, cloud: Any, job: Job) -> tuple[Any, float, float]:
    """Returns the centroids with their normals, and the seconds that each stage took."""
    if job.neighbours == 0:
        search = geometry.KDTreeSearchParamRadius(job.radius)
    elif job.radius == 0:
        search = geometry.KDTreeSearchParamKNN(int(job.neighbours))
    else:
        search = geometry.KDTreeSearchParamHybrid(job.radius, int(job.neighbours))

    copy = None if job.voxel else geometry.PointCloud(cloud)
    start = time.perf_counter()
    centroids = cloud.voxel_down_sample(job.voxel) if copy is None else copy
    middle = time.perf_counter()
    centroids.estimate_normals(search)
    if job.faces_point:
        centroids.orient_normals_towards_camera_location([job.x, job.y, job.z])
    else:
        centroids.orient_normals_to_align_with_direction([job.x, job.y, job.z])
    return centroids, middle - start, time.perf_counter() - middle


def serve() -> None:
    """Every answer starts with a message, which is empty unless something failed."""
    os.environ["OMP_NUM_THREADS"] = sys.argv[1]
    numpy = importlib.import_module("numpy")
    open3d = importlib.import_module("open3d")
    send(b"")
    send(open3d.__version__.encode())

    (size,) = COUNT.unpack(receive(COUNT.size))
    points = numpy.frombuffer(receive(size), dtype=numpy.float64).reshape(-1, 3)
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    centroids = open3d.geometry.PointCloud()
    while True:
        if receive(1) == RUN:
            centroids, voxel_seconds, normal_seconds = run(open3d.geometry, cloud, Job(*JOB.unpack(receive(JOB.size))))
            send(b"")
            parent.sendall(TIMES.pack(1000 * voxel_seconds, 1000 * normal_seconds))
        else:
            rows = numpy.hstack([numpy.asarray(centroids.points), numpy.asarray(centroids.normals)])
            send(b"")
            send(rows.tobytes())


if __name__ == "__main__":
    try:
        serve()
    except Exception as failure:
        send(f"{type(failure).__name__}: {failure}".encode(errors="replace"))

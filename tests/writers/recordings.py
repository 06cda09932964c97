"""Writes a small recording with rosbags, which shares no code with Voxelscope.

Usage: recordings.py drive|layouts CONTAINER PATH [POINTS]
"""
import math
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

START = 1_700_000_000 * 10**9
MS = 10**6
FRAMES = 5
ROOM = np.array([[-4.0, -3.0, -1.0], [6.0, 3.0, 2.0]])
LIDAR_HEIGHT = 0.5
TYPE_CODES = {"i1": 1, "u1": 2, "i2": 3, "u2": 4, "i4": 5, "u4": 6, "f4": 7, "f8": 8}
LIVOX = {
    "livox_ros_driver/msg/CustomPoint":
        "uint32 offset_time\nfloat32 x\nfloat32 y\nfloat32 z\nuint8 reflectivity\nuint8 tag\nuint8 line",
    "livox_ros_driver/msg/CustomMsg":
        "std_msgs/Header header\nuint64 timebase\nuint32 point_num\nuint8 lidar_id\nuint8[3] rsvd\n"
        "livox_ros_driver/CustomPoint[] points",
}


class Messages:
    """Collects messages, in the types of ROS 1 or ROS 2."""

    def __init__(self, ros1):
        self.ros1 = ros1
        self.store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
        extra = {**LIVOX, "tf2_msgs/msg/TFMessage": "geometry_msgs/TransformStamped[] transforms"}
        for name, text in extra.items():
            self.store.register(get_types_from_msg(text, name))
        self.all = []

    def make(self, name, *values):
        return self.store.types[name.replace("/", "/msg/")](*values)

    def header(self, time, frame):
        stamp = self.make("builtin_interfaces/Time", *divmod(START + time, 10**9))
        return self.make("std_msgs/Header", *([0] if self.ros1 else []), stamp, frame)

    def add(self, topic, time, name, *values):
        self.all.append((START + time, topic, self.make(name, *values)))

    def cloud(self, topic, time, points, row_padding=0):
        rows = np.atleast_2d(points)
        fields = [
            self.make("sensor_msgs/PointField", name, offset, TYPE_CODES[kind.str[1:]], 1)
            for name, (kind, offset) in points.dtype.fields.items()
        ]
        data = np.pad(rows.view("u1"), ((0, 0), (0, row_padding)), constant_values=255)
        self.add(topic, time + 3 * MS, "sensor_msgs/PointCloud2", self.header(time, "lidar"), *rows.shape, fields,
                 points.dtype["x"].str[0] == ">", points.dtype.itemsize, data.shape[1], data.ravel(), True)

    def image(self, topic, time, encoding, pixels):
        self.add(topic, time + MS, "sensor_msgs/Image", self.header(time, "camera_optical"), *pixels.shape[:2],
                 encoding, 0, pixels[0].nbytes, pixels.ravel().view("u1"))

    def camera_info(self, topic, time, width, height):
        matrix = np.array([[width / 2, 0, width / 2], [0, width / 2, height / 2], [0, 0, 1]])
        region = self.make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        self.add(topic, time, "sensor_msgs/CameraInfo", self.header(time, "camera_optical"), height, width, "plumb_bob",
                 np.zeros(5), matrix.ravel(), np.eye(3).ravel(), np.c_[matrix, np.zeros(3)].ravel(), 0, 0, region)

    def link(self, time, parent, child, shift, quaternion):
        pose = self.make("geometry_msgs/Transform", self.make("geometry_msgs/Vector3", *shift),
                         self.make("geometry_msgs/Quaternion", *quaternion))
        return self.make("geometry_msgs/TransformStamped", self.header(time, parent), child, pose)


def vehicle_at(time):
    """Its position and its yaw: 0.3 m forward, 0.05 m left and 2 degrees in every 100 ms."""
    steps = time / (100 * MS)
    return np.array([0.3 * steps, 0.05 * steps, 0]), math.radians(2 * steps)


def sweep_of_room(time, count):
    position, yaw = vehicle_at(time)
    random = np.random.default_rng(time)
    world = random.uniform(ROOM[0], ROOM[1], (count, 3))
    axes = random.integers(3, size=count)
    world[np.arange(count), axes] = ROOM[random.integers(2, size=count), axes]
    turn = np.array([[math.cos(yaw), -math.sin(yaw), 0], [math.sin(yaw), math.cos(yaw), 0], [0, 0, 1]])
    points = np.zeros(count, {"names": ["x", "y", "z", "intensity"], "formats": ["<f4"] * 4,
                              "offsets": [0, 4, 8, 16], "itemsize": 32})
    points["x"], points["y"], points["z"] = ((world - position - [0, 0, LIDAR_HEIGHT]) @ turn).T
    points["intensity"] = time / (100 * MS)
    return points


def drive(messages, points):
    """Sweep i has POINTS + i points of the room, with i as their intensity. Image i comes 12 ms after it."""
    mounts = [messages.link(0, "base_link", "lidar", [0, 0, LIDAR_HEIGHT], [0, 0, 0, 1]),
              messages.link(0, "base_link", "camera_optical", [1, 0, 0.75], [-0.5, 0.5, -0.5, 0.5])]
    messages.add("/tf_static", -50 * MS, "tf2_msgs/TFMessage", mounts)
    for time in range(-35 * MS, FRAMES * 100 * MS, 70 * MS):
        position, yaw = vehicle_at(time)
        moved = messages.link(time, "odom", "base_link", position, [0, 0, math.sin(yaw / 2), math.cos(yaw / 2)])
        messages.add("/tf", time, "tf2_msgs/TFMessage", [moved])
    for i in range(FRAMES):
        time = i * 100 * MS
        messages.cloud("/points", time, sweep_of_room(time, points + i))
        messages.image("/camera/image_raw", time + 12 * MS, "bgr8", np.full((6, 8, 3), [200, 100, 10 * i], "u1"))
        messages.camera_info("/camera/camera_info", time + 12 * MS, 8, 6)


def numbered(dtype):
    """Point i is (i + 1, 2 i, -i), on ring i."""
    points = np.zeros(6, dtype)
    index = np.arange(6)
    points["x"], points["y"], points["z"], points["ring"] = index + 1, 2 * index, -index, index
    return points


def png_of(pixels, depth, colour_type):
    def chunk(tag, data):
        return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))

    head = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], depth, colour_type, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def layouts(messages, _):
    plain = [("x", "<f4"), ("y", "<f4"), ("z", "<f4"), ("ring", "u1")]
    messages.cloud("/big_endian", 0, numbered([("ring", ">u2"), ("z", ">f4"), ("y", ">f4"), ("x", ">f4")]))
    messages.cloud("/doubles", 0, numbered({"names": ["x", "y", "z", "ring"], "formats": ["<f8"] * 3 + ["<i4"],
                                            "offsets": [3, 11, 24, 40], "itemsize": 47}))
    messages.cloud("/padded_rows", 0, numbered(plain).reshape(2, 3), row_padding=5)
    messages.cloud("/<b>=1+1\x1b[31m", 0, numbered(plain))
    livox = [messages.make("livox_ros_driver/CustomPoint", i, i + 1, 2 * i, -i, 7, 0, i) for i in range(6)]
    messages.add("/livox", 0, "livox_ros_driver/CustomMsg", messages.header(0, "livox"), 0, 6, 0, np.zeros(3, "u1"),
                 livox)

    colour = np.full((2, 4, 3), [10, 20, 30], "u1")
    messages.image("/rgb/image", 0, "rgb8", colour)
    messages.image("/bgra/image", 0, "bgra8", np.full((2, 4, 4), [30, 20, 10, 255], "u1"))
    messages.image("/bayer/image", 0, "bayer_rggb8", np.tile(np.array([[10, 20], [20, 30]], "u1"), (2, 2)))
    millimetres = np.array([[1000, 2000, 0, 4000]] * 2)
    messages.image("/depth/image", 0, "16UC1", millimetres.astype("<u2"))
    messages.image("/depth/metres", 0, "32FC1", (millimetres / 1000).astype("<f4"))
    for topic, form, data in [
        ("/rgb/image/compressed", "rgb8; png compressed bgr8", png_of(colour, 8, 2)),
        ("/depth/image/compressedDepth", "16UC1; compressedDepth",
         bytes(12) + png_of(millimetres.astype(">u2"), 16, 0)),
    ]:
        messages.add(topic, 0, "sensor_msgs/CompressedImage", messages.header(0, "camera_optical"), form,
                     np.frombuffer(data, "u1"))
    messages.camera_info("/depth/camera_info", 0, 4, 2)


def writer_for(container, path):
    kind, _, packing = container.partition("_")
    if kind == "bag":
        writer = rosbag1.Writer(path)
        writer.chunk_threshold = 20_000
        if packing:
            writer.set_compression(rosbag1.Writer.CompressionFormat[packing.upper()])
        return writer
    plugin = rosbag2.StoragePlugin.MCAP if kind == "mcap" else rosbag2.StoragePlugin.SQLITE3
    writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
    if packing:
        writer.set_compression(rosbag2.CompressionMode[packing.upper()], rosbag2.CompressionFormat.ZSTD)
    return writer


def write(messages, entries, container, path):
    serialise = messages.store.serialize_ros1 if messages.ros1 else messages.store.serialize_cdr
    with writer_for(container, path) as writer:
        connections = {}
        for time, topic, message in entries:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=messages.store)
            writer.write(connections[topic], time, serialise(message, message.__msgtype__))


def main(scene, container, path, points="3000"):
    messages = Messages(container.startswith("bag"))
    {"drive": drive, "layouts": layouts}[scene](messages, int(points))
    entries = sorted(messages.all, key=lambda entry: entry[0])
    if not container.endswith("_split"):
        write(messages, entries, container, Path(path))
        return
    # Numbered so that their order as text is the wrong one.
    Path(path).mkdir()
    kind = container.partition("_")[0]
    for number, part in [(9, entries[:len(entries) // 2]), (10, entries[len(entries) // 2:])]:
        piece = Path(path, f"run_{number}.{kind}")
        written = piece if messages.ros1 else Path(f"{path}-{number}")
        write(messages, part, kind, written)
        if not messages.ros1:
            next(written.glob(f"*.{kind}")).rename(piece)


main(*sys.argv[1:])

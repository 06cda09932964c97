"""Writes small files with VTK, NumPy, Pillow or Open3D, none of which shares code with Voxelscope.

Usage: files.py vtk|numpy|PIL|open3d FOLDER
"""
import itertools
import os
import sys

import numpy as np

INDEX = np.arange(6)
POINTS = np.c_[INDEX + 1, 2 * INDEX, -INDEX].astype(float)
NORMALS = np.tile([0.0, 0.6, 0.8], (6, 1))
COLOURS = np.c_[10 * INDEX, INDEX, 255 - INDEX].astype("u1")


def with_vtk():
    from vtkmodules import vtkCommonCore, vtkCommonDataModel, vtkIOLegacy, vtkIOXML

    def array(kind, name, values):
        made = kind()
        made.SetName(name)
        made.SetNumberOfComponents(values.shape[1])
        for row in values:
            made.InsertNextTuple(row.tolist())
        return made

    def filled(data, precision):
        points = vtkCommonCore.vtkPoints()
        points.SetData(array(precision, "Points", POINTS))
        data.SetPoints(points)
        data.Allocate(1)
        data.InsertNextCell(vtkCommonDataModel.VTK_TRIANGLE, 3, [0, 1, 2])
        data.GetCellData().AddArray(array(vtkCommonCore.vtkFloatArray, "area", np.ones((1, 1))))
        data.GetPointData().SetNormals(array(vtkCommonCore.vtkFloatArray, "Normals", NORMALS))
        data.GetPointData().SetScalars(array(vtkCommonCore.vtkUnsignedCharArray, "RGB", COLOURS))
        data.GetPointData().AddArray(array(vtkCommonCore.vtkShortArray, "ring", INDEX[:, None]))
        return data

    def save(writer, data, name):
        writer.SetInputData(data)
        writer.SetFileName(name)
        assert writer.Write()

    poly = filled(vtkCommonDataModel.vtkPolyData(), vtkCommonCore.vtkFloatArray)
    grid = filled(vtkCommonDataModel.vtkUnstructuredGrid(), vtkCommonCore.vtkDoubleArray)
    for data, binary, version in itertools.product([poly, grid], [0, 1], [42, 51]):
        writer = vtkIOLegacy.vtkPolyDataWriter() if data is poly else vtkIOLegacy.vtkUnstructuredGridWriter()
        writer.SetFileType(1 + binary)
        writer.SetFileVersion(version)
        save(writer, data, f"{data.GetClassName()}-{binary}-{version}.vtk")
    for mode, encoded, packing, wide in itertools.product(range(3), [0, 1], range(4), [0, 1]):
        writer = vtkIOXML.vtkXMLUnstructuredGridWriter() if wide else vtkIOXML.vtkXMLPolyDataWriter()
        writer.SetDataMode(mode)
        writer.SetEncodeAppendedData(encoded)
        writer.SetCompressorType(packing)
        writer.SetHeaderType(64 if wide else 32)
        writer.SetByteOrder(encoded)
        writer.SetBlockSize(32)
        save(writer, grid if wide else poly, f"{mode}-{encoded}-{packing}.{'vtu' if wide else 'vtp'}")


def with_numpy():
    np.savez("plain.npz", points=POINTS, normals=NORMALS, colors=COLOURS, ring=INDEX)
    np.savez_compressed("packed.npz", ring=INDEX.astype(">i2"), rgb=COLOURS, normal=NORMALS.astype("f4"),
                        xyz=np.asfortranarray(POINTS.astype("f4")))
    np.savez("axes.npz", x=POINTS[:, 0], y=POINTS[:, 1], z=POINTS[:, 2], normals=NORMALS, rgb=COLOURS, ring=INDEX)
    os.mkdir("odd")
    np.savez("odd/two.npz", source=POINTS, target=POINTS[:5])
    np.savez("odd/pickled.npz", points=np.array([{}], dtype=object))


def with_pillow():
    from PIL import Image

    rows, columns = np.mgrid[:3, :5]
    colour = Image.fromarray(np.dstack([50 * columns, 100 * rows, rows * columns]).astype("u1"))
    for name, picture, options in [
        ("rgb.bmp", colour, {}),
        ("palette.bmp", colour.quantize(16), {}),
        ("rgba.bmp", colour.convert("RGBA"), {}),
        ("rgb.ppm", colour, {}),
        ("rgb.tif", colour, {}),
        ("lzw.tiff", colour, {"compression": "tiff_lzw"}),
        ("palette.tif", colour.quantize(16), {}),
        ("turned.tif", colour.rotate(90, expand=True), {"tiffinfo": {274: 6}}),
    ]:
        picture.save(name, **options)
    os.mkdir("depth")
    millimetres = np.array([[1000, 2000, 0, 4000]] * 2)
    whole = Image.frombytes("I;16", (4, 2), millimetres.astype("<u2").tobytes())
    whole.save("depth/whole.png")
    whole.save("depth/whole.tif", compression="tiff_adobe_deflate")
    Image.frombytes("I;16B", (4, 2), millimetres.astype(">u2").tobytes()).save("depth/big-endian.tif")
    Image.fromarray((millimetres / 1000).astype("f4")).save("depth/float.tiff")


def with_open3d():
    import open3d

    box = open3d.geometry.TriangleMesh.create_box(1, 2, 3)
    box.compute_triangle_normals()
    for extension in ["obj", "stl", "off"]:
        assert open3d.io.write_triangle_mesh(f"box.{extension}", box)
    camera = open3d.camera.PinholeCameraIntrinsic(4, 2, 2, 2, 2, 1)
    assert open3d.io.write_pinhole_camera_intrinsic("camera.json", camera)


os.chdir(sys.argv[2])
{"vtk": with_vtk, "numpy": with_numpy, "PIL": with_pillow, "open3d": with_open3d}[sys.argv[1]]()

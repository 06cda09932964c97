#pragma once

#include <pybind11/stl.h>

namespace voxelscope::python {

namespace py = pybind11;

/// Python's text must be UTF-8, and a file's name or contents need not be.
std::vector<std::string> sentences(std::vector<std::string> texts);

void bindArrays(py::module_& module);
void bindClouds(py::module_& module);
void bindNormals(py::module_& module);
void bindCommands(py::module_& module);

}  // namespace voxelscope::python

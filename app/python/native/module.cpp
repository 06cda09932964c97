#include "app/cli/calls.hpp"
#include "app/python/native/bindings.hpp"
#include "core/base/text.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::python {
namespace {

/// " --max-deg" becomes " max_deg", as the keyword is spelt.
std::string withKeywords(std::string message) {
  const auto isInFlag = [](char letter) {
    return letter == '-' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
  };
  for (std::size_t at = 0; (at = message.find("--", at)) != std::string::npos;) {
    message.erase(at, 2);
    for (; at < message.size() && isInFlag(message[at]); ++at)
      message[at] = message[at] == '-' ? '_' : message[at];
  }
  return message;
}

void translate(
    std::exception_ptr failure) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature.
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const cli::UnknownFlag& mistake) {
    PyErr_SetString(PyExc_TypeError, withKeywords(printable(mistake.what())).c_str());
  } catch (const UsageError& mistake) {
    PyErr_SetString(PyExc_ValueError, withKeywords(printable(mistake.what())).c_str());
  } catch (const Error& error) {
    PyErr_SetString(PyExc_RuntimeError, printable(error.what()).c_str());
  }
}

std::vector<std::string> availableBackends() {
  std::vector<std::string> names;
  for (const NormalsBackend& backend : normalsBackends()) {
    if (backend.available()) names.push_back(backend.name);
  }
  return names;
}

}  // namespace

std::vector<std::string> sentences(std::vector<std::string> texts) {
  for (std::string& text : texts) text = printable(text);
  return texts;
}

}  // namespace voxelscope::python

PYBIND11_MODULE(_native, module) {
  using namespace voxelscope::python;
  py::register_local_exception_translator(translate);
  module.attr("version") = voxelscope::voxelscopeVersion();
  module.def("backends", availableBackends, py::call_guard<py::gil_scoped_release>());
  bindArrays(module);
  bindClouds(module);
  bindNormals(module);
  bindCommands(module);
}

#include "app/cli/options.hpp"
#include "app/python/native/clouds.hpp"
#include "app/python/native/interruptible.hpp"
#include "core/normals/estimator.hpp"
#include "core/normals/parameters.hpp"
#include "core/normals/save/save_points.hpp"
#include "kernels/device_arrays.hpp"
#include "kernels/gpu.hpp"

#include <dlpack/dlpack.h>

namespace voxelscope::python {
namespace {

/// What the keywords of normals() ask for.
class Request {
public:
  explicit Request(const cli::Words& words) {
    cli::parseWords(words, [&](CLI::App& command) {
      m_given.addTo(command, cli::SettingsOptions::Role::SideA);
      cli::addBackendOption(command, m_backend, {});
      command.add_option("--threads", m_threads)->check(CLI::Range(1, 256));
    });
    m_given.check();
    m_given.requireUsedBy({m_given.methodOr(Method::Radius)});
  }

  std::string backend() const { return normalsBackends().choose(m_backend).name; }
  int threads() const { return m_threads; }

  /// Nothing if a size has to be suggested from the points.
  std::optional<NormalsSettings> settings() const {
    const std::vector<double>& voxel = m_given.values(kVoxelParameter);
    if (m_given.values(kRadiusParameter).empty() && (voxel.empty() || voxel[0] == 0)) return std::nullopt;
    return m_given.overSuggested({});
  }

  NormalsSettings settingsFor(const HeldCloud& held) const {
    return interruptibly([&](const Task&) { return m_given.overSuggested(inputOf(held.cloud, 0)); });
  }

private:
  cli::SettingsOptions m_given;
  std::optional<std::string> m_backend;
  int m_threads = 0;
};

/// By their flags, as text that gives them again.
std::map<std::string, std::string> flagsOf(const NormalsSettings& settings) {
  std::map<std::string, std::string> flags;
  forEachParameter(kAllNormalsParameters, [&](const auto& parameter) {
    if (parameter.appliesTo(settings)) flags.emplace(parameter.flag, parameter.textIn(settings));
  });
  return flags;
}

struct HeldResult {
  CloudPtr cloud;
  NormalsResultPtr result;
  std::string backend;

  template <class T, class Of>
  Block column(const Of& of) const {
    return Block::ofRows<T>(result->voxels.size(), [&](std::size_t i) { return of(result->voxels[i]); });
  }

  Block pointNormals() const {
    return interruptibly([this](const Task& task) {
      const std::vector<std::uint32_t> owners = voxelsOfPoints(*cloud, *result, task);
      return Block::ofRows<float>(owners.size(), [&](std::size_t i) {
        return owners[i] != kNoVoxel ? result->voxels[owners[i]].normal
                                     : Vec3f{quietNan(), quietNan(), quietNan()};
      });
    });
  }
};

/// The capsule stays the tensor's owner.
const DLTensor& tensorIn(const py::capsule& capsule) {
  const auto* managed = static_cast<const DLManagedTensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
  if (managed == nullptr) throw py::error_already_set();
  const DLTensor& tensor = managed->dl_tensor;
  if (tensor.device.device_type != kDLCUDA || tensor.device.device_id != 0)
    throw UsageError("a tensor must be on the first GPU; choose the card with CUDA_VISIBLE_DEVICES");
  return tensor;
}

std::byte* dataOf(const DLTensor& tensor) {
  return static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
}

DevicePoints pointsIn(const py::capsule& capsule, std::uintptr_t stream) {
  const DLTensor& tensor = tensorIn(capsule);
  const bool fits =
      tensor.ndim == 2 && tensor.shape[1] >= 3 && tensor.dtype.code == kDLFloat && tensor.dtype.bits == 32;
  if (!fits || (tensor.strides != nullptr && tensor.strides[1] != 1))
    throw UsageError("points on a GPU must be float32 [N, 3 or more], with x, y and z side by side");
  const std::int64_t step =
      tensor.strides != nullptr && tensor.shape[0] > 1 ? tensor.strides[0] : tensor.shape[1];
  return {reinterpret_cast<const float*>(dataOf(tensor)), static_cast<std::size_t>(tensor.shape[0]),
          static_cast<std::size_t>(step) * sizeof(float), std::bit_cast<void*>(stream)};
}

/// Python keeps threads from sharing one.
class Engine {
public:
  Engine(const std::string& backend, int threads)
      : m_estimator(normalsBackends().require(backend), threads) {}

  bool onGpu() const { return m_estimator.backend().onGpu(); }

  HeldResult compute(const HeldCloud& held, const NormalsSettings& settings) {
    return interruptibly([&](const Task& task) {
      const NormalsResultPtr result = m_estimator.compute(held.cloud, settings, task);
      return HeldResult{held.cloud, result, m_estimator.backend().name};
    });
  }

  /// `allocate(voxels)` gives a tensor of bytes, which gets the arrays of NormalArrays with the status last.
  void computeOnDevice(const py::capsule& capsule, std::uintptr_t stream, const NormalsSettings& settings,
                       const py::function& allocate) {
    const DevicePoints points = pointsIn(capsule, stream);

    DeviceNormals voxels;
    {
      const py::gil_scoped_release released;
      voxels = m_estimator.computeOnDevice(points, settings);
    }
    const py::capsule output = allocate(voxels.count);
    auto* const vectors = reinterpret_cast<Vec3f*>(dataOf(tensorIn(output)));
    auto* const curvature = reinterpret_cast<float*>(vectors + 2 * voxels.count + points.count);
    unpackNormals(voxels, points, settings.voxel,
                  {vectors, vectors + voxels.count, curvature,
                   reinterpret_cast<Status*>(curvature + voxels.count), vectors + 2 * voxels.count});
  }

private:
  NormalsEstimator m_estimator;
};

void bindResult(py::module_& module) {
  using Held = const HeldResult&;
  using Of = const Voxel&;
  py::class_<HeldResult>(module, "Result")
      .def_readonly("backend", &HeldResult::backend)
      .def("size", [](Held held) { return held.result->voxels.size(); })
      .def("centroids",
           [](Held held) {
             const NormalsResult& result = *held.result;
             return positions(result.origin, result.voxels.size(),
                              [&](std::size_t i) { return result.voxels[i].centroid; });
           })
      .def("normals", [](Held held) { return held.column<float>([](Of voxel) { return voxel.normal; }); })
      .def("curvature",
           [](Held held) { return held.column<float>([](Of voxel) { return voxel.curvature; }); })
      .def("status",
           [](Held held) {
             return held.column<std::uint8_t>(
                 [](Of voxel) { return static_cast<std::uint8_t>(voxel.status()); });
           })
      .def("point_normals", &HeldResult::pointNormals)
      .def("warnings", [](Held held) { return sentences(resultWarnings(*held.result)); });
}

}  // namespace

void bindNormals(py::module_& module) {
  py::class_<NormalsSettings>(module, "Settings")
      .def("flags", flagsOf)
      .def("facing_viewpoint", [](NormalsSettings settings) {
        settings.orientation = {};
        return settings;
      });
  py::class_<Request>(module, "Request")
      .def(py::init<cli::Words>())
      .def("backend", &Request::backend, py::call_guard<py::gil_scoped_release>())
      .def("threads", &Request::threads)
      .def("settings", &Request::settings)
      .def("settings_for", &Request::settingsFor);
  py::class_<Engine>(module, "Engine")
      .def(py::init<std::string, int>())
      .def("on_gpu", &Engine::onGpu)
      .def("compute", &Engine::compute)
      .def("compute_on_device", &Engine::computeOnDevice);
  bindResult(module);
}

}  // namespace voxelscope::python

#include "core/cloud/proj.hpp"

#include "core/base/error.hpp"
#include "core/base/loaded_library.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <proj.h>

#include <memory>

namespace voxelscope {
namespace {

const LoadedLibrary& projLibrary() {
  static const LoadedLibrary kLibrary(VOXELSCOPE_PROJ_LIBRARY);
  if (!kLibrary.failure().empty())
    throw Error("its coordinate system needs PROJ, and " VOXELSCOPE_PROJ_LIBRARY " cannot be loaded");
  return kLibrary;
}

#define PROJ(function) VOXELSCOPE_LOADED(projLibrary(), function)

struct Destroy {
  void operator()(PJ* object) const { PROJ(proj_destroy)(object); }
  void operator()(PJ_CONTEXT* context) const { PROJ(proj_context_destroy)(context); }
};
using Object = std::unique_ptr<PJ, Destroy>;

/// One thread at a time may use it, and its objects must not outlive it.
class Context {
public:
  Context() : m_context(PROJ(proj_context_create)()) {
    PROJ(proj_log_level)(get(), PJ_LOG_NONE);
    PROJ(proj_context_set_enable_network)(get(), 0);
    // Without it every code would be unknown, and the file would pass for one that states nothing.
    if (PROJ(proj_context_get_database_path)(get()) == nullptr)
      throw Error("its coordinate system needs PROJ's database, proj.db, which cannot be found");
  }

  PJ_CONTEXT* get() const { return m_context.get(); }

  /// Returns null if the text describes no coordinate system.
  Object system(const std::string& text) const {
    // A file's text could also be a PROJ string, which may name other files to read.
    if (!text.starts_with("EPSG:") && !text.ends_with(']')) return nullptr;
    Object object(PROJ(proj_create)(get(), text.c_str()));
    return object && PROJ(proj_is_crs)(object.get()) != 0 ? std::move(object) : nullptr;
  }

  Object operation(const std::string& from, const std::string& to) const {
    const Object source = system(from);
    const Object target = system(to);
    Object found;
    if (source && target)
      found.reset(PROJ(proj_create_crs_to_crs_from_pj)(get(), source.get(), target.get(), nullptr, nullptr));
    if (found) found.reset(PROJ(proj_normalize_for_visualization)(get(), found.get()));
    if (!found) throw Error("PROJ knows no way from " + inQuotes(from) + " to " + inQuotes(to));
    return found;
  }

private:
  std::unique_ptr<PJ_CONTEXT, Destroy> m_context;
};

/// The length of the axis's unit in metres, or 0 if the system has no such axis.
double axisUnit(const Context& context, const PJ* system, int axis) {
  const Object axes(PROJ(proj_crs_get_coordinate_system)(context.get(), system));
  if (!axes || axis >= PROJ(proj_cs_get_axis_count)(context.get(), axes.get())) return 0;
  const auto describeAxis = PROJ(proj_cs_get_axis_info);
  double metres = 0;
  describeAxis(context.get(), axes.get(), axis, nullptr, nullptr, nullptr, &metres, nullptr, nullptr,
               nullptr);
  return std::isfinite(metres) && metres > 0 ? metres : 0;
}

/// Whether this is one of the cylindrical maps of the whole world, whose scale grows with latitude.
bool isStretched(const Context& context, const PJ* projected) {
  const Object projection(PROJ(proj_crs_get_coordoperation)(context.get(), projected));
  const auto describeMethod = PROJ(proj_coordoperation_get_method_info);
  const char* name = nullptr;
  if (projection) describeMethod(context.get(), projection.get(), &name, nullptr, nullptr);
  const std::string_view method = name != nullptr ? name : "";
  return method.starts_with("Mercator") || method.ends_with("Pseudo Mercator") ||
         method.starts_with("Equidistant Cylindrical");
}

void addFacts(const Context& context, const PJ* system, StatedCoordinates& facts) {
  using enum StatedCoordinates::Kind;
  if (system == nullptr) return;
  const PJ_TYPE type = PROJ(proj_get_type)(system);
  if (type == PJ_TYPE_BOUND_CRS)
    return addFacts(context, Object(PROJ(proj_get_source_crs)(context.get(), system)).get(), facts);
  if (type == PJ_TYPE_COMPOUND_CRS) {
    for (const int part : {0, 1})
      addFacts(context, Object(PROJ(proj_crs_get_sub_crs)(context.get(), system, part)).get(), facts);
    return;
  }
  if (type == PJ_TYPE_VERTICAL_CRS) {
    facts.heightMetres = axisUnit(context, system, 0);
    return;
  }

  if (type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS) facts.kind = Degrees;
  if (type == PJ_TYPE_GEOCENTRIC_CRS) facts.kind = EarthCentred;
  if (type == PJ_TYPE_PROJECTED_CRS && isStretched(context, system)) facts.kind = StretchedMap;
  if (facts.kind != Degrees) facts.planeMetres = axisUnit(context, system, 0);
  facts.heightMetres = axisUnit(context, system, 2);
  // A site's own grid has no place on the globe.
  const char* wkt = PROJ(proj_as_wkt)(context.get(), system, PJ_WKT2_2019, nullptr);
  if (type != PJ_TYPE_ENGINEERING_CRS && wkt != nullptr) facts.system = wkt;
}

void transform(std::span<Vec3d> positions, const std::string& from, const std::string& to,
               PJ_DIRECTION direction) {
  // Setting up an operation takes as long as some 100,000 points do.
  Chunks::perThread(positions.size(), 1U << 18U)
      .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
        const Context context;
        const Object operation = context.operation(from, to);
        const auto apply = PROJ(proj_trans);
        for (Vec3d& position : positions.subspan(begin, end - begin)) {
          if (!isFinite(position)) continue;
          const PJ_XY moved = apply(operation.get(), direction, {{position.x, position.y, 0, HUGE_VAL}}).xy;
          position = {moved.x, moved.y, position.z};
          if (!isFinite(position)) position = {NAN, NAN, NAN};
        }
      });
}

}  // namespace

std::optional<StatedCoordinates> describeSystem(const std::string& system) {
  const Context context;
  const Object object = context.system(system);
  if (!object) return std::nullopt;
  StatedCoordinates facts;
  addFacts(context, object.get(), facts);
  return facts;
}

double metresInUnit(unsigned code) {
  const Context context;
  const auto describeUnit = PROJ(proj_uom_get_info_from_database);
  double metres = 0;
  const char* category = nullptr;
  const bool known =
      describeUnit(context.get(), "EPSG", std::to_string(code).c_str(), nullptr, &metres, &category) != 0;
  return known && std::string_view(category) == "linear" ? metres : 0;
}

bool sameSystem(const std::string& first, const std::string& second) {
  if (first == second) return true;
  const Context context;
  const Object a = context.system(first);
  const Object b = context.system(second);
  return a && b &&
         PROJ(proj_is_equivalent_to)(a.get(), b.get(), PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS) != 0;
}

void reproject(std::span<Vec3d> positions, const std::string& from, const std::string& to) {
  transform(positions, from, to, PJ_FWD);
}

void reprojectBack(std::span<Vec3d> positions, const std::string& from, const std::string& to) {
  transform(positions, from, to, PJ_INV);
}

}  // namespace voxelscope

#include "core/io/data_uri.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace voxelscope {

std::string pngDataUri(std::string_view png) {
  namespace iterators = boost::archive::iterators;
  using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return "data:image/png;base64," + std::string(Encoder(png.data()), Encoder(png.data() + png.size())) +
         std::string((3 - png.size() % 3) % 3, '=');
}

}  // namespace voxelscope

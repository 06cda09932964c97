#include "core/io/recording/bag_file.hpp"

#include "core/io/byte_source.hpp"
#include "core/io/cloud_format.hpp"

#include <algorithm>
#include <map>

namespace voxelscope {

TopicKind kindOfType(std::string_view type, std::string_view encoding) {
  using enum TopicKind;
  static const std::map<std::string, TopicKind> kKinds{{"sensor_msgs/PointCloud2", Cloud},
                                                       {"sensor_msgs/Image", Image},
                                                       {"sensor_msgs/CompressedImage", CompressedImage},
                                                       {"sensor_msgs/CameraInfo", CameraInfo},
                                                       {"tf2_msgs/TFMessage", Transforms},
                                                       {"tf/tfMessage", Transforms}};
  if ((encoding != "ros1" && encoding != "cdr") || type.find('/') == std::string_view::npos) return Other;
  // Each of Livox's drivers has a package of its own for the same message.
  if (type.starts_with("livox") && type.ends_with("/CustomMsg")) return LivoxCloud;
  // ROS 2 has "msg" between the package and the name.
  const auto known =
      kKinds.find(std::string(type.substr(0, type.find('/'))).append(type.substr(type.rfind('/'))));
  return known != kKinds.end() ? known->second : Other;
}

void MessageRun::add(const MessagePlace& place, TopicKind kind) {
  first = count == 0 ? place.logged : std::min(first, place.logged);
  last = count == 0 ? place.logged : std::max(last, place.logged);
  ++count;
  if (kind != TopicKind::Other) found.push_back(place);
}

std::unique_ptr<BagFile> openBagFile(const std::string& path, const Task& task) {
  const std::string start = ByteSource::ofFile(path).readUpTo(0, 64);
  if (start.starts_with(kRos1Signature)) return openRos1Bag(path, task);
  if (start.starts_with(kMcapSignature)) return openMcap(path, task);
  if (start.starts_with(kSqliteSignature)) return openDb3(path, task);
  refuseImpostor(start);
  throw Error("it does not start as a ROS 1 bag, an MCAP file or a ROS 2 database does");
}

}  // namespace voxelscope

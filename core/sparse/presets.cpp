// The nets that come built in. The three backbones have OpenPCDet's layers, under its names.

#include "core/sparse/net.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using enum LayerType;

class Backbone {
public:
  /// On KITTI's 40 layers of cells, z then runs 41, 21, 11, 5 and 2.
  SparseNet net{.layers = {}, .extraZ = 1};

  /// VoxelBackBone8x, or VoxelResBackBone8x.
  explicit Backbone(bool residual) {
    block("conv_input", usualLayer(Submanifold, 16));
    for (int stage = 1; stage <= 4; ++stage) {
      const int channels = std::min(8 << stage, residual ? 128 : 64);
      NetLayer down = usualLayer(Convolution, channels);
      down.window.padding.z = stage == 4 ? 0 : 1;
      int part = 0;
      const auto next = [&] { return fmt::format("conv{}.{}", stage, part++); };
      if (stage > 1) block(next(), down);
      for (int i = stage == 1 && !residual ? 1 : 0; i < 2; ++i)
        residual ? residualBlock(next(), channels, last()) : block(next(), usualLayer(Submanifold, channels));
      m_stageEnds.push_back(last());
    }
    block("conv_out", {Convolution, {.kernel = {1, 1, 3}, .stride = {1, 1, 2}}, 128});
  }

  /// The rest of UNetV2.
  void addDecoder() {
    std::string below = m_stageEnds.back();
    for (int stage = 4; stage >= 1; --stage) {
      const int channels = std::min(8 << stage, 64);
      const std::string up = fmt::format("up{}", stage);
      residualBlock(fmt::format("conv_up_t{}", stage), channels, m_stageEnds.at(stage - 1));
      add(up + ".concat", {.type = Concat, .from = below, .other = last()});
      block(fmt::format("conv_up_m{}", stage), usualLayer(Submanifold, channels));
      const std::string merged = last();
      add(up + ".reduce", {.type = Reduce, .outChannels = channels, .from = up + ".concat"});
      add(up + ".add", {.type = Add, .other = merged});
      stage == 1
          ? block("conv5.0", usualLayer(Submanifold, 16))
          : block(fmt::format("inv_conv{}", stage),
                  {.type = Inverse, .outChannels = 4 << stage, .other = fmt::format("conv{}.0.0", stage)});
      below = last();
    }
  }

private:
  std::string last() const { return net.layers.back().name; }

  void add(const std::string& name, NetLayer layer) {
    layer.name = name;
    if (layer.type == BatchNorm) layer.eps = 1e-3;
    if (!layer.from.empty() && layer.from == last()) layer.from.clear();
    net.layers.push_back(std::move(layer));
  }

  void block(const std::string& name, const NetLayer& convolution) {
    add(name + ".0", convolution);
    add(name + ".1", {BatchNorm});
    add(name + ".2", {Relu});
  }

  void residualBlock(const std::string& name, int channels, const std::string& input) {
    NetLayer first = usualLayer(Submanifold, channels);
    first.from = input;
    add(name + ".conv1", first);
    add(name + ".bn1", {BatchNorm});
    add(name + ".relu", {Relu});
    add(name + ".conv2", usualLayer(Submanifold, channels));
    add(name + ".bn2", {BatchNorm});
    add(name + ".add", {.type = Add, .other = input});
    add(name, {Relu});
  }

  std::vector<std::string> m_stageEnds;
};

SparseNet unet() {
  Backbone backbone(false);
  backbone.addDecoder();
  return backbone.net;
}

}  // namespace

const std::vector<NetPreset>& netPresets() {
  static const std::vector<NetPreset> presets{
      {"each",
       "One of each",
       {{usualLayer(Submanifold, 16), usualLayer(Relu), usualLayer(Convolution, 32), usualLayer(MaxPool)}}},
      {"submanifold", "Submanifold, twice", {{usualLayer(Submanifold, 64), usualLayer(Submanifold, 64)}}},
      {"stride-2",
       "Stride 2, three times",
       {{usualLayer(Convolution, 16), usualLayer(Convolution, 32), usualLayer(Convolution, 64)}}},
      {"pool", "Max pool, twice", {{usualLayer(MaxPool), usualLayer(MaxPool)}}},
      {"second", "SECOND-like backbone", Backbone(false).net},
      {"centerpoint", "CenterPoint's backbone", Backbone(true).net},
      {"unet", "Part-A2's U-Net", unet()}};
  return presets;
}

}  // namespace voxelscope

#include "zoo/backbones.h"

#include <format>

namespace hairline::zoo {
namespace {

using graph::Graph;

constexpr graph::Recolour kImageNet{.mean = {0.485F, 0.456F, 0.406F}, .deviation = {0.229F, 0.224F, 0.225F}};
constexpr graph::Recolour kSymmetric{.mean = {0.5F, 0.5F, 0.5F}, .deviation = {0.5F, 0.5F, 0.5F}};

/// One row of the tables that the MobileNet and GhostNet papers print.
struct Row {
  int stage;
  int kernel;
  int expanded;  ///< 0 for a depthwise-separable block, which does not expand.
  int channels;
  int stride = 1;
  int squeezed = 0;  ///< The channels inside its squeeze and excitation, if it has one.
};

void begin_block(Layers& l, const std::string& block, Activation activation) {
  l.begin(std::string(Architecture::kBackbone) + block, activation);
}

Value excite(Layers& l, Value x, const Row& row) {
  if (row.squeezed == 0) return x;
  const Value squeezed = l.bare(l.add(graph::GlobalPool{}, {x}), {l.scaled(row.squeezed)}, "se.conv_reduce", true);
  const Value logits = l.bare(l.add(Activation::kRelu, {squeezed}), {l.channels(x)}, "se.conv_expand", true);
  return l.add(graph::Multiply{}, {x, l.add(Activation::kHardSigmoid, {logits})});
}

Value separable_block(Layers& l, Value x, const Row& row) {
  x = l.conv(x, Layers::depthwise(l.channels(x), row.kernel, row.stride), "conv_dw", "bn1");
  return l.linear(x, {l.scaled(row.channels)}, "conv_pw", "bn2");
}

Value inverted_residual(Layers& l, Value x, const Row& row) {
  if (row.expanded == 0) return separable_block(l, x, row);
  x = l.conv(x, {l.scaled(row.expanded)}, "conv_pw", "bn1");
  x = l.conv(x, Layers::depthwise(l.channels(x), row.kernel, row.stride), "conv_dw", "bn2");
  return l.linear(excite(l, x, row), {l.scaled(row.channels)}, "conv_pwl", "bn3");
}

/// Half the channels from a convolution, and their "ghosts" from a cheap one.
Value ghost_module(Layers& l, Value x, int channels, const std::string& name, bool activated) {
  const auto step = [&](Value in, Layers::Filter filter, const std::string& part) {
    const Value out = l.linear(in, filter, name + part + ".0", name + part + ".1");
    return activated ? l.activate(out) : out;
  };
  const Value primary = step(x, {channels / 2}, ".primary_conv");
  return l.concat({primary, step(primary, Layers::depthwise(channels / 2, 3), ".cheap_operation")});
}

Value ghost_bottleneck(Layers& l, Value x, const Row& row, bool keeps_shape) {
  Value y = ghost_module(l, x, l.scaled(row.expanded), "ghost1", true);
  if (row.stride > 1) y = l.linear(y, Layers::depthwise(l.channels(y), row.kernel, row.stride), "conv_dw", "bn_dw");
  y = ghost_module(l, excite(l, y, row), l.scaled(row.channels), "ghost2", false);
  if (keeps_shape) return l.sum(x, y);
  x = l.linear(x, Layers::depthwise(l.channels(x), row.kernel, row.stride), "shortcut.0", "shortcut.1");
  return l.sum(y, l.linear(x, {l.channels(y)}, "shortcut.2", "shortcut.3"));
}

/// A stem, then `block(x, row, keeps_shape)` for each row. The features are the last values at each stride.
Features stack(Layers& l, const graph::Recolour& colours, int stem, Activation activation, const std::vector<Row>& rows,
               const auto& activation_of, const auto& block) {
  begin_block(l, "", activation);
  Features last = {l.conv(l.add(colours, {Graph::kInput}), {l.scaled(stem), 3, 2}, "conv_stem", "bn1")};
  int index = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    index = i > 0 && rows[i - 1].stage == row.stage ? index + 1 : 0;
    begin_block(l, std::format("blocks.{}.{}.", row.stage, index), activation_of(row));
    const Value y = block(last.back(), row, row.stride == 1 && row.channels == (i > 0 ? rows[i - 1].channels : stem));
    (row.stride > 1 ? last.emplace_back() : last.back()) = y;
  }
  return {last.end() - 3, last.end()};
}

auto always(Activation activation) {
  return [activation](const Row&) { return activation; };
}

auto residual_blocks(Layers& l) {
  return [&l](Value x, const Row& row, bool keeps_shape) {
    const Value y = inverted_residual(l, x, row);
    return keeps_shape ? l.sum(x, y) : y;
  };
}

Value large_stem(Layers& l, const std::string& part, const std::string& conv, const std::string& norm) {
  begin_block(l, part, Activation::kRelu);
  return l.add(graph::MaxPool{{3, 2, 1}},
               {l.conv(l.add(kImageNet, {Graph::kInput}), {l.scaled(64), 7, 2}, conv, norm)});
}

}  // namespace

Features mobilenet_v1(Layers& l) {
  std::vector<Row> rows;
  for (int stage = 0; const int blocks : {1, 2, 2, 6, 2}) {
    for (int i = 0; i < blocks; ++i) rows.push_back({stage, 3, 0, 64 << stage, stage > 0 && i == 0 ? 2 : 1});
    ++stage;
  }
  return stack(l, kSymmetric, 32, Activation::kRelu6, rows, always(Activation::kRelu6),
               [&](Value x, const Row& row, bool) { return l.activate(separable_block(l, x, row)); });
}

Features mobilenet_v2(Layers& l) {
  std::vector<Row> rows = {{0, 3, 0, 16}};
  for (const auto [channels, blocks, stride] :
       {std::array{24, 2, 2}, {32, 3, 2}, {64, 4, 2}, {96, 3, 1}, {160, 3, 2}, {320, 1, 1}}) {
    const int stage = rows.back().stage + 1;
    for (int i = 0; i < blocks; ++i)
      rows.push_back({stage, 3, 6 * rows.back().channels, channels, i == 0 ? stride : 1});
  }
  return stack(l, kImageNet, 32, Activation::kRelu6, rows, always(Activation::kRelu6), residual_blocks(l));
}

Features mobilenet_v3(Layers& l) {
  const std::vector<Row> rows = {{0, 3, 0, 16},
                                 {1, 3, 64, 24, 2},
                                 {1, 3, 72, 24},
                                 {2, 5, 72, 40, 2, 24},
                                 {2, 5, 120, 40, 1, 32},
                                 {2, 5, 120, 40, 1, 32},
                                 {3, 3, 240, 80, 2},
                                 {3, 3, 200, 80},
                                 {3, 3, 184, 80},
                                 {3, 3, 184, 80},
                                 {4, 3, 480, 112, 1, 120},
                                 {4, 3, 672, 112, 1, 168},
                                 {5, 5, 672, 160, 2, 168},
                                 {5, 5, 960, 160, 1, 240},
                                 {5, 5, 960, 160, 1, 240}};
  const auto activation_of = [](const Row& row) { return row.stage < 3 ? Activation::kRelu : Activation::kHardSwish; };
  return stack(l, kImageNet, 16, Activation::kHardSwish, rows, activation_of, residual_blocks(l));
}

Features ghostnet(Layers& l) {
  const std::vector<Row> rows = {
      {0, 3, 16, 16},         {1, 3, 48, 24, 2},        {2, 3, 72, 24},           {3, 5, 72, 40, 2, 20},
      {4, 5, 120, 40, 1, 32}, {5, 3, 240, 80, 2},       {6, 3, 200, 80},          {6, 3, 184, 80},
      {6, 3, 184, 80},        {6, 3, 480, 112, 1, 120}, {6, 3, 672, 112, 1, 168}, {7, 5, 672, 160, 2, 168},
      {8, 5, 960, 160},       {8, 5, 960, 160, 1, 240}, {8, 5, 960, 160},         {8, 5, 960, 160, 1, 240}};
  return stack(l, kImageNet, 16, Activation::kRelu, rows, always(Activation::kRelu),
               [&](Value x, const Row& row, bool keeps_shape) { return ghost_bottleneck(l, x, row, keeps_shape); });
}

Features densenet_121(Layers& l) {
  const int growth = l.scaled(32);
  const auto norm_conv = [&](Value x, Layers::Filter filter, const std::string& layer, const std::string& suffix) {
    return l.bare(l.activate(l.norm(x, layer + "norm" + suffix)), filter, layer + "conv" + suffix);
  };
  Value x = large_stem(l, "features.", "conv0", "norm0");
  Features features;
  for (int block = 1; const int layers : {6, 12, 24, 16}) {
    if (block > 1) {
      features.push_back(norm_conv(x, {l.channels(x) / 2}, std::format("transition{}.", block - 1), ""));
      x = l.add(graph::AveragePool{{2, 2}}, {features.back()});
    }
    for (int i = 1; i <= layers; ++i) {
      const std::string layer = std::format("denseblock{}.denselayer{}.", block, i);
      x = l.concat({x, norm_conv(norm_conv(x, {4 * growth}, layer, "1"), {growth, 3}, layer, "2")});
    }
    ++block;
  }
  return {features[1], features[2], l.activate(l.norm(x, "norm5"))};
}

Features resnet_50(Layers& l) {
  Value x = large_stem(l, "", "conv1", "bn1");
  Features features;
  for (const int blocks : {3, 4, 6, 3}) {
    const int inner = l.scaled(64 << features.size());
    for (int i = 0; i < blocks; ++i) {
      begin_block(l, std::format("layer{}.{}.", features.size() + 1, i), Activation::kRelu);
      const int stride = i == 0 && !features.empty() ? 2 : 1;
      Value y = l.conv(l.conv(x, {inner}, "conv1", "bn1"), {inner, 3, stride}, "conv2", "bn2");
      y = l.linear(y, {4 * inner}, "conv3", "bn3");
      x = l.activate(l.sum(y, i > 0 ? x : l.linear(x, {4 * inner, 1, stride}, "downsample.0", "downsample.1")));
    }
    features.push_back(x);
  }
  return features;
}

}  // namespace hairline::zoo

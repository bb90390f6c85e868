#include "zoo/blocks.h"

#include <cmath>

namespace hairline::zoo {
namespace {

constexpr int kReduction = 16;

Value gate(Layers& l, Value x, Value logits) {
  return l.add(graph::Multiply{}, {x, l.add(Activation::kSigmoid, {logits})});
}

/// Squeeze and excitation (Hu et al., 2018).
Value squeeze_excite(Layers& l, Value x) {
  const Value squeezed = l.bare(l.add(graph::GlobalPool{}, {x}), {std::max(4, l.channels(x) / kReduction)});
  return gate(l, x, l.bare(l.add(Activation::kRelu, {squeezed}), {l.channels(x)}));
}

/// Efficient channel attention (Wang et al., 2020): one short filter slides along the pooled channels.
Value efficient_channel_attention(Layers& l, Value x) {
  const int channels = l.channels(x);
  const int taps = static_cast<int>((std::log2(channels) + 1) / 2) / 2 * 2 + 1;
  const Value row = l.add(graph::Reshape{1, 1, channels}, {l.add(graph::GlobalPool{}, {x})});
  return gate(l, x, l.add(graph::Reshape{channels, 1, 1}, {l.add(graph::Conv{l.name(), 1, {taps, 1}}, {row})}));
}

/// Selective kernels (Li et al., 2019): each channel chooses between a 3 x 3 and a 5 x 5 view. Both are depthwise, to
/// suit a light network.
Value selective_kernels(Layers& l, Value x) {
  const int channels = l.channels(x);
  const Features views = {l.conv(x, Layers::depthwise(channels, 3)), l.conv(x, Layers::depthwise(channels, 5))};
  const Value pooled = l.add(graph::GlobalPool{}, {l.sum(views[0], views[1])});
  const Value summary = l.add(Activation::kRelu, {l.bare(pooled, {std::max(32, channels / kReduction)}, "", true)});
  const Value shares =
      l.add(graph::Softmax{}, {l.add(graph::Reshape{2, 1, channels}, {l.bare(summary, {2 * channels})})});
  const auto weighted = [&](int i) {
    return l.add(graph::Multiply{},
                 {views[i], l.add(graph::Reshape{channels, 1, 1}, {l.add(graph::Slice{i, i + 1}, {shares})})});
  };
  const Value first = weighted(0);
  return l.sum(first, weighted(1));
}

}  // namespace

void Layers::begin(std::string_view part, Activation activation) {
  part_ = part;
  activation_ = activation;
  count_ = 0;
}

int Layers::scaled(int channels) const {
  return width_ == 1 ? channels : std::max(1, static_cast<int>(std::lround(channels * width_ / 8))) * 8;
}

Value Layers::bare(Value x, Filter filter, const std::string& given, bool bias) {
  return add(graph::Conv{name(given),
                         filter.channels,
                         {filter.kernel, filter.kernel},
                         filter.stride,
                         filter.depthwise ? filter.channels : 1,
                         bias},
             {x});
}

Value pyramid_pool(Layers& l, Value x) {
  Features pooled = {x};
  // The maximum over 5 cells of maxima over 5 is that over 9, for a third of the work.
  for (int i = 0; i < 3; ++i) pooled.push_back(l.add(graph::MaxPool{{5, 1, 2}}, {pooled.back()}));
  return l.concat(pooled);
}

Value attend(Layers& l, Value x, Attention kind) {
  switch (kind) {
    case Attention::kSe:
      return squeeze_excite(l, x);
    case Attention::kSk:
      return selective_kernels(l, x);
    case Attention::kEca:
      return efficient_channel_attention(l, x);
    case Attention::kNone:
      break;
  }
  return x;
}

void predict_boxes(Architecture& a, const Design& design, const Features& levels) {
  for (size_t i = 0; i < levels.size(); ++i) {
    a.graph.mark_output(a.graph.add(graph::Conv{.name = "head." + std::to_string(i),
                                                .channels = design.anchors_per_level * (kFirstClass + design.classes),
                                                .kernel = {1, 1},
                                                .bias = true},
                                    {levels[i]}));
    a.strides.push_back(Architecture::kStride >> (levels.size() - 1 - i));
  }
}

}  // namespace hairline::zoo

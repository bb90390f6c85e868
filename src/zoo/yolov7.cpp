// Wang, Bochkovskiy and Liao, 2023.

#include "zoo/networks.h"

namespace hairline::zoo {
namespace {

/// Two 1 x 1 branches, one of which goes on through four 3 x 3 layers of `inner` channels. Every `tap`th is kept.
Value elan(Layers& l, Value x, int branch, int inner, int tap, int out) {
  Features kept = {l.conv(x, {l.scaled(branch)}), l.conv(x, {l.scaled(branch)})};
  x = kept.back();
  for (int i = 1; i <= 4; ++i) {
    x = l.conv(x, {l.scaled(inner), 3});
    if (i % tap == 0) kept.push_back(x);
  }
  return l.conv(l.concat(kept), {l.scaled(out)});
}

/// Halves the size by pooling and by a strided convolution, side by side.
Value reduce(Layers& l, Value x, int each) {
  each = l.scaled(each);
  return l.concat({l.conv(l.halve(x), {each}), l.conv(l.conv(x, {each}), {each, 3, 2})});
}

Value sppcspc(Layers& l, Value x) {
  const int c = l.scaled(512);
  const Value pooled = pyramid_pool(l, l.conv(l.conv(l.conv(x, {c}), {c, 3}), {c}));
  return l.conv(l.concat({l.conv(l.conv(pooled, {c}), {c, 3}), l.conv(x, {c})}), {c});
}

/// Two branches in training, which `graph::fold` makes one convolution.
Value rep_conv(Layers& l, Value x, int channels) {
  const Value wide = l.linear(x, {channels, 3});
  return l.activate(l.sum(wide, l.linear(x, {channels})));
}

}  // namespace

Architecture yolov7(const Design& design, Attention attention) {
  Architecture a{.head = Head::kYoloV7};
  Layers l(a.graph, design.width);
  l.begin(Architecture::kBackbone, Activation::kSilu);
  Value x = l.conv(l.conv(graph::Graph::kInput, {l.scaled(32), 3}), {l.scaled(64), 3, 2});
  x = elan(l, l.conv(l.conv(x, {l.scaled(64), 3}), {l.scaled(128), 3, 2}), 64, 64, 2, 256);
  for (const auto [half, inner, out] : {std::array{128, 128, 512}, {256, 256, 1024}, {512, 256, 1024}}) {
    x = a.features.emplace_back(elan(l, reduce(l, x, half), inner, inner, 2, out));
  }

  l.begin("attention.", Activation::kSilu);
  Features p;
  for (const Value feature : a.features) p.push_back(attend(l, feature, attention));

  l.begin("neck.", Activation::kSilu);
  const auto merge = [&](const Features& parts, int level) {
    const int c = 128 << level;
    return elan(l, l.concat(parts), c, c / 2, 1, c);
  };
  p[2] = sppcspc(l, p[2]);
  for (const int i : {1, 0}) {
    const int c = l.scaled(128 << i);
    p[i] = merge({l.conv(p[i], {c}), l.enlarge(l.conv(p[i + 1], {c}))}, i);
  }
  for (const int i : {1, 2}) p[i] = merge({reduce(l, p[i - 1], 64 << i), p[i]}, i);
  for (Value& level : p) level = rep_conv(l, level, 2 * l.channels(level));
  predict_boxes(a, design, p);
  return a;
}

}  // namespace hairline::zoo

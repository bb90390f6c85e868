// Bochkovskiy, Wang and Liao, 2020, and the lighter networks that the paper on lightweight vision models makes of it.

#include "zoo/networks.h"

namespace hairline::zoo {
namespace {

using graph::Graph;

/// In each stage half the channels pass through the residual blocks and half go round them.
Features csp_darknet_53(Layers& l) {
  l.begin(Architecture::kBackbone, Activation::kMish);
  Value x = l.conv(Graph::kInput, {l.scaled(32), 3});
  Features features;
  for (int channels = 64; const int blocks : {1, 2, 8, 8, 4}) {
    const int half = l.scaled(channels / 2);
    const int branch = channels == 64 ? l.scaled(channels) : half;
    x = l.conv(x, {l.scaled(channels), 3, 2});
    Value through = l.conv(x, {branch});
    for (int i = 0; i < blocks; ++i) through = l.sum(through, l.conv(l.conv(through, {half}), {branch, 3}));
    x = l.conv(l.concat({l.conv(through, {branch}), l.conv(x, {branch})}), {l.scaled(channels)});
    if (channels >= 256) features.push_back(x);
    channels *= 2;
  }
  return features;
}

/// Pyramid pooling, then PANet's paths down to the finest level and back up.
Architecture with_panet(const Design& design, Features (*backbone)(Layers&), bool separable) {
  Architecture a{.head = Head::kYoloV4};
  Layers l(a.graph, design.width);
  a.features = backbone(l);
  l.begin("neck.", separable ? Activation::kRelu6 : Activation::kLeakyRelu);
  const auto channels = [&](int level) { return l.scaled(128 << level); };
  const auto spatial = [&](Value x, int out, int stride) {
    return separable ? l.conv(l.conv(x, Layers::depthwise(l.channels(x), 3, stride)), {out})
                     : l.conv(x, {out, 3, stride});
  };
  const auto alternate = [&](Value x, int level, int pairs) {
    x = l.conv(x, {channels(level)});
    for (int i = 0; i < pairs; ++i) x = l.conv(spatial(x, 2 * channels(level), 1), {channels(level)});
    return x;
  };

  Features p(3);
  p[2] = alternate(pyramid_pool(l, alternate(a.features[2], 2, 1)), 2, 1);
  for (const int i : {1, 0}) {
    p[i] =
        alternate(l.concat({l.conv(a.features[i], {channels(i)}), l.enlarge(l.conv(p[i + 1], {channels(i)}))}), i, 2);
  }
  for (const int i : {1, 2}) p[i] = alternate(l.concat({spatial(p[i - 1], channels(i), 2), p[i]}), i, 2);
  for (Value& level : p) level = spatial(level, 2 * l.channels(level), 1);
  predict_boxes(a, design, p);
  return a;
}

}  // namespace

Architecture yolov4(const Design& design) { return with_panet(design, csp_darknet_53, false); }

Architecture light_yolov4(const Design& design, Features (*backbone)(Layers&)) {
  return with_panet(design, backbone, true);
}

/// YOLOv4-tiny's layout with ReLU6, and attention on both backbone outputs and after the enlargement.
Architecture improved_yolov4(const Design& design) {
  Architecture a{.head = Head::kYoloV4};
  Layers l(a.graph, design.width);
  l.begin(Architecture::kBackbone, Activation::kRelu6);
  Value x = l.conv(l.conv(Graph::kInput, {l.scaled(32), 3, 2}), {l.scaled(64), 3, 2});
  Value merged = x;
  for (const int printed : {64, 128, 256}) {
    const int channels = l.scaled(printed);
    x = l.conv(x, {channels, 3});
    const Value first = l.conv(l.add(graph::Slice{channels / 2, channels}, {x}), {channels / 2, 3});
    merged = l.conv(l.concat({l.conv(first, {channels / 2, 3}), first}), {channels});
    x = l.halve(l.concat({x, merged}));
  }
  a.features = {merged, l.conv(x, {l.scaled(512), 3})};

  l.begin("attention.", Activation::kRelu6);
  const Value fine = attend(l, a.features[0], design.attention);
  const Value coarse = attend(l, a.features[1], design.attention);
  l.begin("neck.", Activation::kRelu6);
  const Value top = l.conv(coarse, {l.scaled(256)});
  const Value enlarged = l.enlarge(l.conv(top, {l.scaled(128)}));
  const Value large = l.conv(top, {l.scaled(512), 3});
  const Value small = l.conv(l.concat({attend(l, enlarged, design.attention), fine}), {l.scaled(256), 3});
  predict_boxes(a, design, {small, large});
  return a;
}

}  // namespace hairline::zoo

// Redmon and Farhadi, 2018: Darknet-53 under a feature pyramid.

#include "zoo/networks.h"

namespace hairline::zoo {

Architecture yolov3(const Design& design) {
  Architecture a{.head = Head::kYoloV3};
  Layers l(a.graph, design.width);
  l.begin(Architecture::kBackbone, Activation::kLeakyRelu);
  Value x = l.conv(graph::Graph::kInput, {l.scaled(32), 3});
  for (int channels = 64; const int blocks : {1, 2, 8, 8, 4}) {
    x = l.conv(x, {l.scaled(channels), 3, 2});
    for (int i = 0; i < blocks; ++i) x = l.sum(x, l.conv(l.conv(x, {l.scaled(channels / 2)}), {l.channels(x), 3}));
    if (channels >= 256) a.features.push_back(x);
    channels *= 2;
  }

  l.begin("neck.", Activation::kLeakyRelu);
  Features levels(3);
  for (int level = 2; level >= 0; --level) {
    const int channels = l.scaled(128 << level);
    if (level < 2) x = l.concat({l.enlarge(l.conv(x, {channels})), a.features[level]});
    x = l.conv(x, {channels});
    for (int i = 0; i < 2; ++i) x = l.conv(l.conv(x, {2 * channels, 3}), {channels});
    levels[level] = l.conv(x, {2 * channels, 3});
  }
  predict_boxes(a, design, levels);
  return a;
}

}  // namespace hairline::zoo

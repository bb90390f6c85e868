// Ren et al., 2015, on ResNet-50 with a feature pyramid (Lin et al., 2017).

#include "zoo/backbones.h"
#include "zoo/networks.h"

namespace hairline::zoo {

Architecture faster_rcnn(const Design& design) {
  Architecture a{.head = Head::kList, .strides = {4, 8, 16, 32, 64}};
  Layers l(a.graph, design.width);
  a.features = resnet_50(l);

  l.begin("neck.", Activation::kRelu);
  const int channels = l.scaled(256);
  Features levels(a.features.size());
  Value above = 0;
  for (size_t i = levels.size(); i-- > 0;) {
    const Value lateral = l.bare(a.features[i], {channels}, "", true);
    above = i + 1 == levels.size() ? lateral : l.sum(lateral, l.enlarge(above));
    levels[i] = l.bare(above, {channels, 3}, "", true);
  }
  l.begin("head.", Activation::kRelu);
  Features searched = levels;
  searched.push_back(l.add(graph::MaxPool{{1, 2}}, {levels.back()}));
  for (const Value level : searched) {
    const Value hidden = l.activate(l.bare(level, {channels, 3}, "hidden", true));
    a.graph.mark_output(l.bare(hidden, {5 * kProposalShapes}, "proposals", true));
  }
  for (const Value level : levels) a.graph.mark_output(level);

  graph::Graph& g = a.second_stage.emplace(channels);
  const int hidden = l.scaled(1024);
  Value x = g.add(graph::Linear{"regions.0", channels * kPooledSide * kPooledSide, hidden}, {graph::Graph::kInput});
  x = g.add(graph::Linear{"regions.1", hidden, hidden}, {g.add(Activation::kRelu, {x})});
  g.mark_output(
      g.add(graph::Linear{"head.regions", hidden, 5 * (design.classes + 1)}, {g.add(Activation::kRelu, {x})}));
  return a;
}

}  // namespace hairline::zoo

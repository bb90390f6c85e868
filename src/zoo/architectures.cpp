#include "zoo/architectures.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "graph/fold.h"
#include "graph/shapes.h"
#include "zoo/backbones.h"
#include "zoo/networks.h"

namespace hairline {
namespace {

template <zoo::Features (*kBackbone)(zoo::Layers&)>
Architecture yolov4_on(const Design& design) {
  return zoo::light_yolov4(design, kBackbone);
}

}  // namespace

const std::vector<Listing>& architectures() {
  static const std::vector<Listing> all = {
      {"dense", 640, "", [](const Design& design) { return zoo::dense(16 * design.width); }},
      {"dense-wide", 640, "", [](const Design& design) { return zoo::dense(32 * design.width); }},
      {"improved-yolov4", 416, "", zoo::improved_yolov4},
      {"yolov7-cd", 640, "", [](const Design& design) { return zoo::yolov7(design, Attention::kSe); }},
      {"yolov7", 640, "", [](const Design& design) { return zoo::yolov7(design, Attention::kNone); }},
      {"yolov3", 416, "", zoo::yolov3},
      {"yolov4", 416, "", zoo::yolov4},
      {"yolov4-mobilenet-v1", 416, "timm/mobilenetv1_100.ra4_e3600_r224_in1k", yolov4_on<zoo::mobilenet_v1>},
      {"yolov4-mobilenet-v2", 416, "timm/mobilenetv2_100.ra_in1k", yolov4_on<zoo::mobilenet_v2>},
      {"yolov4-mobilenet-v3", 416, "timm/mobilenetv3_large_100.ra_in1k", yolov4_on<zoo::mobilenet_v3>},
      {"yolov4-densenet-121", 416, "timm/densenet121.ra_in1k", yolov4_on<zoo::densenet_121>},
      {"yolov4-ghostnet", 416, "timm/ghostnet_100.in1k", yolov4_on<zoo::ghostnet>},
      {"faster-rcnn", 416, "timm/resnet50.a1_in1k", zoo::faster_rcnn},
  };
  return all;
}

const Listing& find_architecture(const std::string& name) {
  std::vector<std::string> names;
  for (const Listing& listing : architectures()) {
    if (listing.name == lower_case(name)) return listing;
    names.push_back(listing.name);
  }
  throw Error("unknown architecture '{}'; {}", name, suggest(name, names));
}

graph::Weights starting_weights(const Design& design, uint64_t seed) {
  constexpr float kRare = -4;  // The logit of what nearly no pixel or anchor is.
  const Architecture a = build(design);
  graph::Weights weights = graph::initial_weights(a.graph, {seed});
  if (a.second_stage) weights.merge(graph::initial_weights(*a.second_stage, {seed, 2}));
  for (auto& [name, array] : weights) {
    // A residual block that starts near the identity lets a deep network without normalised heads start sanely.
    if (a.second_stage && name.ends_with(".bn3.weight")) std::ranges::fill(array.values, 0.1F);
    if (!name.starts_with("head.") || name.starts_with("head.hidden")) continue;
    for (size_t i = 0; i < array.values.size(); ++i) {
      if (name.ends_with(".weight")) {
        array.values[i] *= a.head == Head::kDense ? 0.2F : 0.05F;
      } else if (a.head == Head::kDense ||
                 (a.head != Head::kList && i % (kFirstClass + design.classes) == kObjectness)) {
        array.values[i] = kRare;
      }
    }
  }
  return weights;
}

Cost cost(const Design& design, int input_px) {
  const Architecture a = build(design);
  const graph::Graph folded = graph::fold({a.graph, {}}).graph;
  Cost total{graph::count_parameters(a.graph), graph::count_parameters(folded),
             graph::count_flops(folded, {input_px, input_px})};
  if (a.second_stage) {
    total.parameters += graph::count_parameters(*a.second_stage);
    total.folded_parameters += graph::count_parameters(*a.second_stage);
    total.flops += zoo::kProposalsKept * graph::count_flops(*a.second_stage, {zoo::kPooledSide, zoo::kPooledSide});
  }
  return total;
}

}  // namespace hairline

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/heads.h"
#include "graph/weights.h"

namespace hairline {

enum class Attention : uint8_t { kNone, kSe, kSk, kEca };
inline std::vector<std::string> attention_names() { return {"none", "se", "sk", "eca"}; }

/// The choices that decide a network's layers.
struct Design {
  std::string name = "dense";
  int classes = 1;
  double width = 1;                       ///< Multiplies the layers' channels.
  Attention attention = Attention::kEca;  ///< Improved YOLOv4's.
  int anchors_per_level = 3;

  bool operator==(const Design&) const = default;
};

struct Architecture {
  /// A dense network gives, for each `kCell` x `kCell` pixels, one crack logit a pixel in row order.
  static constexpr int kCell = 4;
  static constexpr int kStride = 32;      ///< An input's sides must be multiples of this.
  static constexpr int kTileMargin = 96;  ///< How far from a cut a dense network's result stops depending on it.
  /// The arrays that a frozen stage keeps as they are. What follows is timm's name for them, where timm has the
  /// backbone.
  static constexpr std::string_view kBackbone = "backbone.";

  Head head = Head::kDense;
  graph::Graph graph;
  std::vector<int> strides;                  ///< Of the outputs that predict boxes, finest first.
  std::vector<graph::Value> features;        ///< The backbone's outputs.
  std::optional<graph::Graph> second_stage;  ///< Faster R-CNN's, which reads one pooled region.
};

/// What is known of an architecture before it is built.
struct Listing {
  std::string name;
  int input_px;      ///< The side of the input in its paper.
  std::string timm;  ///< ImageNet weights for its backbone on the Hugging Face hub, where there are any.
  Architecture (*build)(const Design&);
};

const std::vector<Listing>& architectures();

/// Throws, with a suggestion, where there is none of that name.
const Listing& find_architecture(const std::string& name);

inline Architecture build(const Design& design) { return find_architecture(design.name).build(design); }

/// Weights to train from: the last layers start out saying that there is nothing to find.
graph::Weights starting_weights(const Design& design, uint64_t seed);

struct Cost {
  int64_t parameters;         ///< As trained.
  int64_t folded_parameters;  ///< As exported.
  int64_t flops;              ///< As exported: twice the multiply-adds.
};

Cost cost(const Design& design, int input_px);

}  // namespace hairline

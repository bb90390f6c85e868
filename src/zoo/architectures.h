#pragma once

#include <string>
#include <vector>

#include "graph/graph.h"

namespace hairline {

/// A network that gives, for each `kCell` x `kCell` pixels, one crack logit a pixel in row order.
struct Architecture {
  static constexpr int kCell = 4;

  std::string name;
  graph::Graph graph;
  int stride;       ///< An input's sides must be multiples of this.
  int tile_margin;  ///< How far in from a cut a tile's result stops depending on it, for all practical purposes.
};

const std::vector<Architecture>& architectures();

/// Throws, with a suggestion, where there is none of that name.
const Architecture& find_architecture(const std::string& name);

}  // namespace hairline

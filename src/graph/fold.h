#pragma once

#include "graph/weights.h"

namespace hairline::graph {

/// The same function for inference. Each batch norm that alone reads a convolution is merged into it. Then the sum of a
/// convolution and a 1 x 1 one of the same input, as in RepConv, becomes one convolution.
///
/// A network without weights gives the folded graph alone.
Network fold(const Network& network);

}  // namespace hairline::graph

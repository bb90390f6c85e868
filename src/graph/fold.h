#pragma once

#include "graph/weights.h"

namespace hairline::graph {

/// The same function for inference, with each batch norm that alone reads a convolution merged into it.
Network fold_batch_norms(const Network& network);

}  // namespace hairline::graph

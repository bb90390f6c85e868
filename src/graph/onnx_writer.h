#pragma once

#include "graph/quantise.h"
#include "graph/weights.h"

namespace hairline::graph {

/// The network as the bytes of an ONNX file. It takes bytes as decoded, [batch, height, width, 3], and gives floats
/// with channels last too, so a caller converts and transposes nothing.
///
/// Given a range for each node, it is written in INT8, as pairs of QuantizeLinear and DequantizeLinear that runtimes
/// fuse into integer kernels. Fold it first. An output whose range is empty stays in floats,
/// and one whose range is `kByteLogits` is given as its bytes.
std::string write_onnx(const Network& network, const std::map<std::string, std::string>& metadata,
                       const std::vector<Range>& ranges = {});

/// The same with weights and arithmetic in 16-bit floats. Outputs are still 32-bit.
std::string write_half_onnx(const Network& network, const std::map<std::string, std::string>& metadata);

}  // namespace hairline::graph

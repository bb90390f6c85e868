#include "train/export.h"

#include "graph/fold.h"
#include "graph/onnx_writer.h"
#include "train/calibration.h"
#include "zoo/architectures.h"

namespace hairline {

std::string export_model(const Checkpoint& checkpoint, const Thresholds& thresholds,
                         const std::vector<cv::Mat3b>& calibration) {
  constexpr graph::Range kLogits{.low = -8, .high = 8};  // Beyond this a probability is 0 or 1 anyway.
  const Architecture& architecture = find_architecture(checkpoint.architecture);
  const graph::Network network = graph::fold_batch_norms({architecture.graph, checkpoint.weights});
  std::vector<graph::Range> ranges;
  if (!calibration.empty()) {
    ranges = measure_ranges(network, calibration);
    ranges[network.graph.outputs()[0]] = kLogits;
  }
  const ModelInfo info{.architecture = architecture.name,
                       .precision = ranges.empty() ? "f32" : "int8",
                       .cell = Architecture::kCell,
                       .stride = architecture.stride,
                       .tile_margin = architecture.tile_margin,
                       .thresholds = thresholds,
                       .credit = checkpoint.credit};
  return graph::write_onnx(network, info.to_metadata(), ranges);
}

}  // namespace hairline

#pragma once

#include <vector>

#include "core/boxes.h"

namespace hairline {

struct PhotoBoxes {
  std::vector<Box> predicted;
  std::vector<Box> labelled;
};

/// Scoring asks a model for its boxes down to this confidence.
inline constexpr float kScoredConfidence = 0.001F;

struct BoxScores {
  /// At confidence 0.5 and IoU 0.5, pooled over the classes.
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  /// As COCO defines them: means over the classes that have labels, 101 levels of recall, and for the second the IoUs
  /// 0.5, 0.55 ... 0.95. Each photo's 100 most confident boxes of a class count.
  double ap50 = 0;
  double ap50_95 = 0;
  std::vector<cv::Point2d> curve;  ///< Recall and precision at IoU 0.5, whose mean is `ap50`.
};

BoxScores score_boxes(const std::vector<PhotoBoxes>& photos);

}  // namespace hairline

#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace hairline {

struct ScoredBox {
  cv::Rect2d box;
  double confidence;
};

struct PhotoBoxes {
  std::vector<ScoredBox> predicted;
  std::vector<cv::Rect2d> labelled;
};

/// Average precision as COCO defines it: the mean, over 101 levels of recall, of the best precision at that recall or
/// more. Each box, most confident first, takes the free label that it overlaps most, from `min_iou` up.
double average_precision(const std::vector<PhotoBoxes>& photos, double min_iou = 0.5);

}  // namespace hairline

#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "core/error.h"

namespace hairline {

/// One labelled object, in the coordinates of boxes (core/boxes.h). A box is its four corners.
struct Shape {
  int label = 0;  ///< A position in the set's classes.
  std::vector<cv::Point2f> outline;
};

/// With `photo` alone, a photo that has nothing in it.
struct LabelledPhoto {
  fs::path photo;
  fs::path source;  ///< The file that holds its labels.
};

struct LabelledSet {
  std::vector<std::string> classes;
  std::vector<LabelledPhoto> photos;
  bool has_outlines = false;  ///< False where any label is only a box.
};

/// Reads labels of any known format. One class with no name is "crack".
LabelledSet read_labelled_set(const fs::path& folder_or_file);

/// The objects in a photo of this `upright` size, clipped to it. None has zero area.
std::vector<Shape> read_shapes(const LabelledPhoto& photo, cv::Size upright);

/// 255 on whatever is labelled, and 0 elsewhere. Throws where a label is only a box.
cv::Mat1b read_mask(const LabelledPhoto& photo, cv::Size upright);

}  // namespace hairline

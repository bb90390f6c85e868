#pragma once

#include "labels/labelled_set.h"

namespace hairline {

/// Both take a set as `load_dataset` gives it. Charts of its classes, and its objects' sizes and places, as SVG.
std::string plot_dataset(const LabelledSet& set);

/// Photos from all through the set with their labels drawn on, to show that the two agree.
cv::Mat3b draw_samples(const LabelledSet& set);

}  // namespace hairline

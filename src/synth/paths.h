#pragma once

#include "core/crack.h"
#include "core/random.h"

namespace hairline {

/// `count` values of about unit deviation that drift over `span` samples.
std::vector<float> drift(size_t count, float span, Random& random);

/// A crack's course from `from` to `to`, in steps of about `step`. It wanders at every scale, as a crack does on its
/// way round sand grains and stones; `roughness` 0.1 is nearly straight and 0.3 very crooked.
Polyline jagged_path(cv::Point2f from, cv::Point2f to, float step, float roughness, Random& random);

/// A line as a hand or a hanging cable makes it. `bend` is the typical turn in radians a pixel.
Polyline smooth_path(cv::Point2f from, float angle, float length, float step, float bend, Random& random);

/// A straight line through `centre`, with its points moved sideways by about `wobble` pixels.
Polyline straight_path(cv::Point2f centre, float angle, float length, float step, float wobble, Random& random);

/// Anywhere in an image, or up to `margin` outside it.
cv::Point2f random_point(cv::Size size, Random& random, float margin = 0);

}  // namespace hairline

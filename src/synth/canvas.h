#pragma once

#include <opencv2/core/mat.hpp>

namespace hairline {

/// What a training pixel should be called. Where two meet, the higher wins.
enum PixelLabel : uint8_t {
  kSound = 0,
  kUnsure = 1,      ///< Either answer is accepted: a crack's outline, or where it fades from sight.
  kCrackBody = 2,   ///< Inside a wide crack.
  kCentreline = 3,  ///< Within a pixel or so of a crack's middle.
};

/// A training picture in the making.
struct Canvas {
  cv::Mat3f image;  ///< Blue, green and red from 0 to 255.
  cv::Mat1b labels;
};

}  // namespace hairline

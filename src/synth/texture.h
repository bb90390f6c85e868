#pragma once

#include <opencv2/core/mat.hpp>

#include "core/random.h"

namespace hairline {

/// Smooth noise of about unit deviation, with features `grain` pixels in size.
cv::Mat1f noise_field(cv::Size size, cv::Size2f grain, Random& random);

/// Noise with features from `grain` pixels down to one, like clouds.
cv::Mat1f cloud_field(cv::Size size, cv::Size2f grain, Random& random);

/// Multiplies each pixel by `1 + field * strength`, channel by channel.
void modulate(cv::Mat3f& image, const cv::Mat1f& field, cv::Vec3f strength);

/// Plain concrete made of noise alone.
cv::Mat3f concrete(cv::Size size, Random& random);

/// How strong the fine grain of `image` is, as a share of its brightness. A crack must outdo it to be seen.
float graininess(const cv::Mat3f& image);

}  // namespace hairline

#include "synth/camera_effects.h"

#include <opencv2/imgproc.hpp>

#include "media/photo.h"
#include "synth/stroke.h"
#include "synth/texture.h"

namespace hairline {
namespace {

/// The smear of a drone that drifts during the exposure.
cv::Mat1f motion_kernel(Random& random) {
  const cv::Point2f direction = heading(random.angle());
  const cv::Point2f half = direction * random.uniform(0.5F, 1.6F);
  const cv::Point2f centre(2, 2);
  cv::Mat1f kernel(5, 5, 0.F);
  for (const auto& [pixel, amount] :
       rasterise({Stroke::uniform({centre - half, centre + half}, 1, 1)}, kernel.size())) {
    kernel(pixel) = amount;
  }
  return kernel / cv::sum(kernel)[0];
}

cv::Mat1b tone_curves(float mean, Random& random) {
  const float exposure = random.chance(0.15F) ? random.uniform(0.3F, 0.7F) : random.uniform(0.7F, 1.2F);
  const float level = std::min(mean * exposure, 225.F);
  const float contrast = random.log_uniform(0.75F, 1.45F);
  const float warmth = random.normal(0.05F);
  const cv::Vec3f balance(1 - warmth, 1 + random.normal(0.015F), 1 + 0.7F * warmth);
  cv::Mat1b curves(256, 3);
  for (int i = 0; i < 256; ++i) {
    const float grey = level * std::pow(static_cast<float>(i) / mean, contrast);
    for (int c = 0; c < 3; ++c) curves(i, c) = cv::saturate_cast<uchar>(grey * balance[c]);
  }
  return curves;
}

}  // namespace

cv::Mat3b photograph(cv::Mat3f scene, Random& random) {
  if (random.chance(0.3F)) {
    cv::GaussianBlur(scene, scene, {5, 5}, random.log_uniform(0.4F, 1.1F));
  } else if (random.chance(0.08F)) {
    cv::filter2D(scene, scene, -1, motion_kernel(random));
  }
  if (random.chance(0.4F)) {
    const cv::Mat1f noise = noise_field(scene.size(), {1, 1}, random);
    modulate(scene, noise, cv::Vec3f::all(random.log_uniform(0.004F, 0.025F)));
  }
  if (random.chance(0.25F)) {
    cv::Mat3f soft;
    cv::GaussianBlur(scene, soft, {5, 5}, 1.1);
    const float amount = random.uniform(0.3F, 1.3F);
    cv::addWeighted(scene, 1 + amount, soft, -amount, 0, scene);
  }
  cv::Mat3b photo;
  scene.convertTo(photo, CV_8U);
  if (random.chance(0.03F)) cv::transform(photo, photo, cv::Matx33f::all(1.F / 3));
  const auto mean = static_cast<float>(std::max(cv::mean(photo)[1], 10.));
  cv::LUT(photo, tone_curves(mean, random).reshape(3), photo);
  return random.chance(0.35F) ? decode_photo(encode_image(photo, ".jpg", random.integer(55, 95))) : photo;
}

}  // namespace hairline

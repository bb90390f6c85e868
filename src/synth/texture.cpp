#include "synth/texture.h"

#include <opencv2/imgproc.hpp>

#include "core/statistics.h"

namespace hairline {
namespace {

cv::Mat1f white_noise(cv::Size size, Random& random) {
  constexpr int kSide = 768;  // Cutting from a stock is many times cheaper than drawing afresh.
  const auto draw = [](cv::Size extent, uint64_t seed) {
    cv::Mat1f noise(extent);
    cv::RNG(seed).fill(noise, cv::RNG::NORMAL, 0, 1);
    return noise;
  };
  if (std::max(size.width, size.height) > kSide / 2) return draw(size, random.next());
  static const cv::Mat1f stock = draw({kSide, kSide}, 1);
  return stock(cv::Rect({random.integer(0, kSide - size.width), random.integer(0, kSide - size.height)}, size)).clone();
}

}  // namespace

cv::Mat1f noise_field(cv::Size size, cv::Size2f grain, Random& random) {
  if (grain.width <= 1 && grain.height <= 1) return white_noise(size, random);
  const cv::Size2f extent = size;
  cv::Mat1f field;
  cv::resize(white_noise({cvCeil(extent.width / grain.width) + 1, cvCeil(extent.height / grain.height) + 1}, random),
             field, size, 0, 0, cv::INTER_CUBIC);
  return field;
}

cv::Mat1f cloud_field(cv::Size size, cv::Size2f grain, Random& random) {
  const float falloff = random.uniform(0.35F, 0.65F);
  cv::Mat1f field = noise_field(size, grain, random);
  for (float weight = falloff; std::max(grain.width, grain.height) > 4; weight *= falloff) {
    grain = {std::max(1.F, grain.width / 3.3F), std::max(1.F, grain.height / 3.3F)};
    cv::scaleAdd(noise_field(size, grain, random), weight, field, field);
  }
  return field;
}

void modulate(cv::Mat3f& image, const cv::Mat1f& field, cv::Vec3f strength) {
  for (int y = 0; y < image.rows; ++y) {
    cv::Vec3f* row = image[y];
    const float* amounts = field[y];
    for (int x = 0; x < image.cols; ++x) {
      for (int c = 0; c < 3; ++c) row[x][c] *= 1 + amounts[x] * strength[c];
    }
  }
}

cv::Mat3f concrete(cv::Size size, Random& random) {
  const float grey = random.uniform(120, 195);
  const float warmth = random.uniform(-0.02F, 0.06F);
  cv::Mat3f image(size, cv::Vec3f(grey * (1 - warmth), grey, grey * (1 + warmth / 2)));
  modulate(image, cloud_field(size, {90, 90}, random), cv::Vec3f::all(random.uniform(0.015F, 0.045F)));
  const float grain = random.uniform(1.3F, 3);
  modulate(image, noise_field(size, {grain, grain}, random), cv::Vec3f::all(random.uniform(0.01F, 0.035F)));
  return image;
}

float graininess(const cv::Mat3f& image) {
  std::vector<float> contrasts;
  for (int y = 2; y < image.rows - 2; y += 7) {
    for (int x = 2; x < image.cols - 2; x += 7) {
      const float around = (image(y - 2, x)[1] + image(y + 2, x)[1] + image(y, x - 2)[1] + image(y, x + 2)[1]) / 4;
      contrasts.push_back(std::abs(image(y, x)[1] - around) / std::max(around, 20.F));
    }
  }
  return contrasts.empty() ? 0 : quantile(contrasts, 0.68);
}

}  // namespace hairline

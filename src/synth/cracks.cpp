#include "synth/cracks.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "imaging/draw.h"
#include "imaging/thinning.h"
#include "synth/paths.h"
#include "synth/texture.h"

namespace hairline {
namespace {

/// The least width times opacity at which a crack can be followed by eye on this surface.
float faintest_visible(const cv::Mat3f& image) { return 0.045F + 3.2F * graininess(image); }

void taper(Stroke& stroke, float share) {
  const auto count = static_cast<float>(stroke.widths.size());
  for (size_t i = 0; i < stroke.widths.size(); ++i) {
    stroke.widths[i] *= std::min(1.F, 0.15F + (count - 1 - static_cast<float>(i)) / (count * share));
  }
}

std::vector<Stroke> branching_crack(cv::Size size, float width, float opacity, Random& random) {
  const auto span = static_cast<float>(std::max(size.width, size.height));
  const cv::Point2f middle = random_point(size, random, -0.12F * span);
  const float angle = random.angle();
  const bool ends_inside = random.chance(0.25F);
  std::vector strokes{crack_stroke(middle - heading(angle) * span,
                                   middle + heading(angle) * span * (ends_inside ? 0.15F : 1), width, opacity, random)};
  if (ends_inside && (width < 12 || random.chance(0.5F))) taper(strokes[0], random.uniform(0.05F, 0.4F));
  while (random.chance(0.35F)) {
    const Polyline& trunk = strokes[0].points;
    const auto at = static_cast<size_t>(random.uniform(0.3F, 0.7F) * static_cast<float>(trunk.size()));
    const float turn = random.sign() * random.uniform(0.4F, 2.4F);
    const cv::Point2f tip = trunk[at] + heading(angle + turn) * (span * random.uniform(0.2F, 1) + 2 * width);
    const float thinner = width > 2 ? random.log_uniform(1.2F / width, 1) : random.uniform(0.7F, 1);
    strokes.push_back(crack_stroke(trunk[at], tip, width * thinner, opacity, random));
    taper(strokes.back(), random.uniform(0.1F, 0.5F));
  }
  return strokes;
}

/// Map cracking: the sides of a disturbed honeycomb.
std::vector<Stroke> crack_network(cv::Size size, float width, float opacity, Random& random) {
  const float cell = random.uniform(45, 130);
  const int count = 2 * cvCeil(static_cast<float>(std::max(size.width, size.height)) / cell) + 2;
  const cv::Point2f across = heading(random.angle()) * cell;
  const cv::Point2f centre = random_point(size, random);
  cv::Mat_<cv::Point2f> corners(count, count);
  std::vector<Stroke> strokes;
  for (int y = 0; y < count; ++y) {
    for (int x = 0; x < count; ++x) {
      corners(y, x) = centre + across * (0.7 * (x - count / 2.)) + perpendicular(across) * (y - count / 2.) +
                      heading(random.angle()) * (0.3F * cell);
      const auto link = [&](cv::Point2f other) {
        if (random.chance(0.85F)) strokes.push_back(crack_stroke(other, corners(y, x), width, opacity, random));
      };
      if (x > 0) link(corners(y, x - 1));
      if (y > 0 && (x + y) % 2 == 0) link(corners(y - 1, x));
    }
  }
  return strokes;
}

/// A soft band along a crack, of damp or of leached lime.
void add_halo(cv::Mat3f& image, const std::vector<Stroke>& strokes, cv::Vec3f factor, Random& random) {
  const float spread = random.log_uniform(4, 30);
  const auto skip = static_cast<size_t>(spread / 2);
  std::vector<Stroke> bands;
  for (const Stroke& stroke : strokes) {
    Stroke& band = bands.emplace_back();
    const std::vector<float> swell = drift(stroke.points.size(), 20, random);
    for (size_t i = 0; i < stroke.points.size(); i += skip) {
      band.points.push_back(stroke.points[i]);
      band.widths.push_back(stroke.widths[i] + spread * std::exp(0.4F * swell[i]));
      band.opacities.push_back(1);
    }
  }
  shade(image, rasterise(bands, image.size(), spread * random.uniform(0.3F, 1)), factor);
}

/// Flakes broken from the edges.
std::vector<Stroke> chips(const Stroke& crack, float width, Random& random) {
  std::vector<Stroke> flakes;
  for (int left = random.integer(1, 8); left > 0; --left) {
    const float size = random.log_uniform(1.5F, 8) + width * random.uniform(0, 0.6F);
    const cv::Point2f at = random.pick(crack.points) + heading(random.angle()) * (width / 2);
    flakes.push_back(Stroke::uniform({at, at + heading(random.angle()) * size}, size, random.uniform(0.15F, 0.6F)));
  }
  return flakes;
}

void label(Canvas& canvas, const std::vector<Stroke>& strokes, float faintest) {
  const auto mark = [&](const std::vector<Stroke>& shapes, PixelLabel level) {
    for (const auto& [pixel, amount] : rasterise(shapes, canvas.labels.size())) {
      if (amount >= 0.5F) canvas.labels(pixel) = std::max<uchar>(canvas.labels(pixel), level);
    }
  };
  std::vector<Stroke> outlines;
  std::vector<Stroke> bodies;
  std::vector<Stroke> middles;
  for (Stroke stroke : strokes) {
    // Faint stretches between visible ones stay crack, which teaches unbroken lines. A faded tail is unsure.
    size_t visible = stroke.points.size();
    while (visible > 0 && stroke.widths[visible - 1] * stroke.opacities[visible - 1] < 0.6F * faintest) --visible;
    std::ranges::fill(stroke.opacities, 1.F);
    outlines.push_back(stroke.widened(1.15F, 4.8F));
    stroke.points.resize(visible);
    bodies.push_back(stroke.widened(0.9F, 0));
    middles.push_back(stroke.widened(0, 3));
  }
  mark(outlines, kUnsure);
  mark(bodies, kCrackBody);
  mark(middles, kCentreline);
}

}  // namespace

Stroke crack_stroke(cv::Point2f from, cv::Point2f to, float width, float opacity, Random& random) {
  const float step = std::max(random.log_uniform(1.3F, 4), width * random.log_uniform(0.2F, 1.3F));
  Stroke stroke = Stroke::uniform(
      jagged_path(from, to, step, random.uniform(width > 16 ? 0.05F : 0.09F, 0.24F), random), width, opacity);
  const size_t count = stroke.points.size();
  const std::vector<float> quick = drift(count, random.uniform(1, 4), random);
  const std::vector<float> slow = drift(count, random.uniform(10, 50), random);
  const std::vector<float> fade = drift(count, random.uniform(2, 12), random);
  const float unevenness = (width < 3 ? random.uniform(0.1F, 0.5F) : random.uniform(0.03F, 0.28F));
  const float clogged_below =
      width < 5 && random.chance(0.4F) ? random.uniform(-1.3F, -0.4F) : -9;  // Dust fills stretches.
  for (size_t i = 0; i < count; ++i) {
    stroke.widths[i] *= std::exp(unevenness * (quick[i] + 0.7F * slow[i]));
    stroke.opacities[i] =
        std::min(0.97F, opacity * std::exp(0.5F * unevenness * fade[i])) * (fade[i] < clogged_below ? 0.3F : 1);
  }
  return stroke;
}

void add_crack(Canvas& canvas, Random& random) {
  cv::Mat3f& image = canvas.image;
  const float faintest = faintest_visible(image);
  const float kind = random.uniform();
  float opacity = random.uniform(0.45F, 1);
  float width = random.chance(0.6F) ? random.log_uniform(4, 20) : random.uniform(18, 36);
  if (kind < 0.52F) {
    opacity = random.uniform(0.2F, 0.75F);
    width = faintest * random.log_uniform(1, 4) / opacity;
  } else if (kind < 0.74F) {
    width = random.log_uniform(1, 4);
    opacity = std::min(0.95F, std::max(random.uniform(0.2F, 0.9F), 1.5F * faintest));
  }
  const std::vector<Stroke> strokes = width < 3 && random.chance(0.08F)
                                          ? crack_network(image.size(), width, opacity, random)
                                          : branching_crack(image.size(), width, opacity, random);
  const cv::Vec3f warm(1.15F, 1, 0.85F);
  if (random.chance(0.15F)) add_halo(image, strokes, cv::Vec3f::all(1) - warm * random.uniform(0.03F, 0.22F), random);
  if (random.chance(0.1F)) add_halo(image, strokes, cv::Vec3f::all(random.uniform(1.05F, 1.3F)), random);
  if (random.chance(0.3F)) {  // The lit edge.
    const cv::Point2f towards_light = heading(random.angle()) * (1 + width / 3);
    shade(image, rasterise({strokes[0].shifted(towards_light)}, image.size()),
          cv::Vec3f::all(random.uniform(1.1F, 1.45F)));
  }
  if (random.chance(0.3F)) shade(image, rasterise(chips(strokes[0], width, random), image.size()), {});

  const float softness =
      random.chance(0.75F) ? random.uniform(1, 1.7F) : random.uniform(1.7F, 2.2F + std::min(width, 3.F));
  cv::Mat1f raggedness;
  if (width > 4) {
    const float stone = width * random.uniform(0.4F, 1.5F);
    raggedness = cloud_field(image.size(), {stone, stone}, random);
    raggedness *= random.uniform(0.04F, 0.22F);
  }
  std::vector<Covered> cover = rasterise(strokes, image.size(), softness, raggedness);
  if (width > 4) {  // Grit and ledges show inside.
    const float grain = random.uniform(2, 9);
    const cv::Mat1f inside = noise_field(image.size(), {grain, grain}, random) * random.log_uniform(0.01F, 0.2F);
    for (auto& [pixel, amount] : cover) amount = std::min(0.98F, amount * (1 + inside(pixel)));
  }
  const bool filled_with_lime = width > 1.5F && cv::mean(image)[1] < 185 && random.chance(0.16F);
  if (filled_with_lime) {
    for (Covered& covered : cover) covered.amount = std::min(1.F, covered.amount / opacity);
    paint(image, cover, cv::Vec3f::all(random.uniform(220, 260)));
  } else {
    const float rust = random.chance(0.3F) ? random.uniform(0, 0.25F) : random.uniform(-0.05F, 0.05F);
    shade(image, cover, {-std::min(rust, 1 - opacity), 0, rust});
  }
  label(canvas, strokes, faintest);
}

CrackCutting lift_crack(const cv::Mat3b& photo, const cv::Mat1b& mask) {
  cv::Mat1b near;
  cv::dilate(mask, near, disc(2));
  cv::Mat1b green;
  cv::extractChannel(photo, green, 1);
  cv::Mat1f grey;
  cv::Mat1f outside;
  green.convertTo(grey, CV_32F);
  cv::Mat(~near).convertTo(outside, CV_32F, 1. / 255);
  cv::Mat1f sum;
  cv::Mat1f weight;
  cv::blur(grey.mul(outside), sum, {41, 41});
  cv::blur(outside, weight, {41, 41});
  const cv::Mat1f concrete_level = (sum + 0.01 * cv::mean(grey, ~near)[0] + 0.01) / (weight + 0.01);
  cv::Mat1f feathered;
  cv::blur(1 - outside, feathered, {3, 3});
  return {.darkness = cv::Mat1f(1 - grey / concrete_level).mul(feathered), .mask = mask};
}

cv::Mat1b labels_from_mask(const cv::Mat1b& mask, int slack) {
  const cv::Mat1b crack = mask == 255;
  cv::Mat1b middle;
  cv::Mat1b body;
  cv::Mat1b outline;
  cv::dilate(thin(threshold(crack, 1), Thinning::kGuoHall).image.clone(), middle, cv::Mat());
  cv::erode(crack, body, disc(slack));
  cv::dilate(mask, outline, cv::Mat1b::ones(5, 5));
  cv::Mat1b labels(mask.size(), kSound);
  labels.setTo(kUnsure, outline).setTo(kCrackBody, body).setTo(kCentreline, middle);
  return labels;
}

void add_cutting(Canvas& canvas, const CrackCutting& cutting, Random& random) {
  const cv::Mat1b labels = labels_from_mask(cutting.mask, 2);
  const double crack_length = cv::countNonZero(labels == kCentreline) / 3.;
  const auto strength = static_cast<float>(cv::sum(cutting.darkness)[0] / std::max(crack_length, 1.));
  const float faintest = 1.4F * faintest_visible(canvas.image);
  if (crack_length < 10 || strength < faintest) return;
  modulate(canvas.image, cutting.darkness,
           cv::Vec3f::all(-random.log_uniform(std::max(0.25F, faintest / strength), 1)));
  canvas.labels = cv::max(canvas.labels, labels);
}

}  // namespace hairline

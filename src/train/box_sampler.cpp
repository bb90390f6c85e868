#include "train/box_sampler.h"

#include <numeric>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "detect/box_detector.h"
#include "labels/outlines.h"
#include "media/photo.h"

namespace hairline {
namespace {

/// Mirrors, turns and scales about the origin.
cv::Matx22f random_pose(const Augmentation& augment, float scale, Random& random) {
  const float most = 1 + static_cast<float>(augment.zoom);
  scale *= random.log_uniform(1 / most, most);
  const float stretch = std::pow(most, random.uniform(-0.4F, 0.4F));
  cv::Matx22f pose(scale * stretch, 0, 0, scale / stretch);
  if (augment.flips) {
    const float across = random.sign();
    const float down = random.sign();
    pose = (random.chance(0.5F) ? cv::Matx22f(across, 0, 0, down) : cv::Matx22f(0, across, down, 0)) * pose;
  }
  const float angle =
      random.chance(0.5F) ? static_cast<float>(augment.rotation * CV_PI / 180) * random.uniform(-1, 1) : 0;
  return cv::Matx22f(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle)) * pose;
}

cv::Mat3b recoloured(const cv::Mat3b& photo, float strength, Random& random) {
  const auto factor = [&](float spread) { return std::exp(strength * random.uniform(-spread, spread)); };
  const float exposure = factor(0.3F);
  const float contrast = factor(0.35F);
  const float saturation = factor(0.6F);
  const auto level = static_cast<float>(cv::mean(photo.row(photo.rows / 2))[1]);
  cv::Matx34f mix;
  for (int out = 0; out < 3; ++out) {
    const float gain = exposure * factor(0.06F);
    for (int in = 0; in < 3; ++in)
      mix(out, in) = gain * contrast * ((in == out ? saturation : 0) + (1 - saturation) / 3);
    mix(out, 3) = gain * (1 - contrast) * level;
  }
  cv::Mat3b result;
  cv::transform(photo, result, mix);
  return result;
}

/// Draws one example into `area` of a square `input`, with its middle near that of the area.
void place(const BoxExample& example, const Augmentation& augment, cv::Rect area, const cv::Mat3b& input,
           std::vector<Box>& boxes, Random& random) {
  constexpr float kShortestPx = 4;
  const cv::Size2f size = example.photo.size();
  const auto side = static_cast<float>(input.cols);
  const cv::Matx22f pose = random_pose(augment, side / std::max(size.width, size.height), random);
  const float slack = side * std::min(0.25F, static_cast<float>(augment.zoom) / 3);
  const cv::Point2f jitter{random.uniform(-slack, slack), random.uniform(-slack, slack)};
  const cv::Point2f shift = cv::Point2f(area.size()) / 2 + jitter - pose * cv::Point2f(size) / 2;
  const cv::Point2f half(0.5F, 0.5F);  // Warping counts from pixels' centres, and boxes from their edges.
  const cv::Point2f between_centres = shift + pose * half - half;
  cv::warpAffine(recoloured(example.photo, static_cast<float>(augment.colour), random), input(area),
                 cv::Matx23f(pose(0, 0), pose(0, 1), between_centres.x, pose(1, 0), pose(1, 1), between_centres.y),
                 area.size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT, cv::Scalar::all(graph::kInputZero));
  for (Shape shape : example.shapes) {
    for (cv::Point2f& point : shape.outline) point = pose * point + shift;
    const Outline seen = clip(shape.outline, area.size());
    if (seen.empty()) continue;
    const cv::Rect2f box = enclosing(seen);
    const bool sliver =
        std::max(box.width, box.height) < kShortestPx || box.area() < 0.03F * enclosing(shape.outline).area();
    if (!sliver && !box.empty()) boxes.push_back({box + cv::Point2f(area.tl()), shape.label});
  }
}

}  // namespace

std::vector<BoxExample> load_box_examples(const LabelledSet& set, const BoxRecipe& recipe, const Progress& progress) {
  const int largest = cvCeil(recipe.boxes.input_px * (1.25 + recipe.augment.multi_scale));
  std::vector<BoxExample> examples(set.photos.size());
  parallel_for(examples.size(), "Reading photos", progress, [&](size_t i) {
    const cv::Mat3b photo = read_photo(set.photos[i].photo);
    BoxExample& example = examples[i];
    example.original_px = std::max(photo.cols, photo.rows);
    example.photo = fit_longer_side(photo, std::min(largest, example.original_px));
    example.shapes = read_shapes(set.photos[i], photo.size());
    const cv::Matx22f scale(static_cast<float>(example.photo.cols) / static_cast<float>(photo.cols), 0, 0,
                            static_cast<float>(example.photo.rows) / static_cast<float>(photo.rows));
    for (Shape& shape : example.shapes) {
      for (cv::Point2f& point : shape.outline) point = scale * point;
    }
  });
  return examples;
}

std::vector<cv::Size2f> box_sizes(const std::vector<BoxExample>& examples, int input_px) {
  std::vector<cv::Size2f> sizes;
  for (const BoxExample& example : examples) {
    const float scale =
        static_cast<float>(input_px) / static_cast<float>(std::max(example.photo.cols, example.photo.rows));
    for (const Shape& shape : example.shapes) sizes.push_back(enclosing(shape.outline).size() * scale);
  }
  return sizes;
}

BoxBatch draw_batch(const BoxRecipe& recipe, const std::vector<BoxExample>& examples, int epoch, int index, int size) {
  const auto stream = [&](auto... more) {
    return Random{static_cast<uint64_t>(recipe.seed), static_cast<uint64_t>(epoch), static_cast<uint64_t>(more)...};
  };
  std::vector<size_t> order(examples.size());
  std::iota(order.begin(), order.end(), 0);
  Random shuffler = stream();
  for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[shuffler.next() % i]);

  const int spread = cvFloor(recipe.boxes.input_px * recipe.augment.multi_scale / Architecture::kStride);
  const int side = std::max(64, recipe.boxes.input_px + Architecture::kStride * stream(index).integer(-spread, spread));
  BoxBatch batch{.photos = cv::Mat3b(size * side, side), .boxes = std::vector<std::vector<Box>>(size)};
  parallel_for(size, [&](size_t i) {
    Random random = stream(index, i);
    const cv::Mat3b input = batch.photos.rowRange(static_cast<int>(i) * side, static_cast<int>(i + 1) * side);
    std::vector<cv::Rect> areas = {{0, 0, side, side}};
    if (random.chance(static_cast<float>(recipe.augment.mosaic))) {
      const cv::Point cut{random.integer(side / 3, 2 * side / 3), random.integer(side / 3, 2 * side / 3)};
      areas = {
          {cv::Point(0, 0), cut}, {cv::Point(side, 0), cut}, {cv::Point(0, side), cut}, {cv::Point(side, side), cut}};
    }
    const BoxExample* example = &examples[order[(static_cast<size_t>(index) * size + i) % order.size()]];
    for (const cv::Rect area : areas) {
      place(*example, recipe.augment, area, input, batch.boxes[i], random);
      example = &random.pick(examples);
    }
  });
  return batch;
}

}  // namespace hairline

#include "train/sampler.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/parallel.h"
#include "synth/camera_effects.h"
#include "synth/cracks.h"
#include "synth/look_alikes.h"
#include "synth/paths.h"
#include "synth/texture.h"

namespace hairline {
namespace {

size_t draw(const std::vector<double>& running_sums, Random& random) {
  return std::ranges::upper_bound(running_sums, random.uniform() * running_sums.back()) - running_sums.begin();
}

cv::Mat3f to_float(const cv::Mat3b& photo) {
  cv::Mat3f image;
  photo.convertTo(image, CV_32F);
  return image;
}

void add_clutter(cv::Mat3f& image, float line_chance, Random& random) {
  add_weathering(image, random);
  if (random.chance(0.5F)) add_pits(image, random);
  for (int i = 0; i < 3 && random.chance(line_chance); ++i) add_false_line(image, random);
}

}  // namespace

Sampler::Sampler(const Recipe& recipe, const Stage& stage, const std::vector<Examples>& examples)
    : recipe_(recipe), stage_(stage), examples_(examples) {
  double total = 0;
  for (size_t i = 0; i < examples.size(); ++i) {
    double sum = 0;
    std::vector<double>& odds = example_odds_.emplace_back();
    for (const Example& example : examples[i]) odds.push_back(sum += example.weight);
    if (stage.mix[i] > 0 && sum == 0 && recipe.sources[i].kind != SourceKind::kRendered) {
      throw Error("the model finds no crack in the source '{}'; train on other sources first", recipe.sources[i].name);
    }
    source_odds_.push_back(total += stage.mix[i]);
  }
}

Sampler::Crop Sampler::crop(size_t source, float zoom, Random& random) const {
  const Example& example = examples_[source][draw(example_odds_[source], random)];
  const auto side = static_cast<float>(stage_.crop);
  const float half = side / zoom / 2;
  cv::Point2f centre = random_point(example.photo.size(), random);
  if (!example.hotspots.empty() && random.chance(0.85F)) {
    centre = cv::Point2f(random.pick(example.hotspots)) + heading(random.angle()) * (0.6F * half);
  }
  const cv::Size2f extent = example.photo.size();
  const auto keep_inside = [half](float position, float length) {
    return length > 2 * half ? std::clamp(position, half, length - half) : length / 2;
  };
  centre = {keep_inside(centre.x, extent.width), keep_inside(centre.y, extent.height)};

  // Shrinking by area first keeps thin lines whole, as a more distant camera would.
  const cv::Point2f reach(1.42F * half + 2, 1.42F * half + 2);
  const cv::Rect area =
      cv::Rect(cv::Point(centre - reach), cv::Point(centre + reach)) & cv::Rect({}, example.photo.size());
  const float shrink = zoom < 0.7F && std::min(area.width, area.height) > 16 ? zoom : 1;
  const float quarter_turns = static_cast<float>(random.integer(0, 3)) * std::numbers::pi_v<float> / 2;
  const cv::Point2f across = heading(random.chance(0.5F) ? random.angle() : quarter_turns) * (shrink / zoom);
  const cv::Point2f down = perpendicular(across) * random.sign();
  const cv::Point2f origin = cv::Point((centre - cv::Point2f(area.tl())) * shrink - (across + down) * (side / 2));
  const cv::Matx23f source_from_crop(across.x, down.x, origin.x, across.y, down.y, origin.y);
  const auto warp = [&](const cv::Mat& whole, int interpolation) {
    cv::Mat part = whole(area);
    if (shrink < 1) cv::resize(whole(area), part = cv::Mat(), {}, shrink, shrink, cv::INTER_AREA);
    cv::Mat result;
    cv::warpAffine(part, result, source_from_crop, {stage_.crop, stage_.crop}, interpolation | cv::WARP_INVERSE_MAP,
                   cv::BORDER_REFLECT);
    return result;
  };
  Crop result{.photo = warp(example.photo, cv::INTER_LINEAR), .mask = cv::Mat1b(stage_.crop, stage_.crop, uchar{0})};
  if (example.mask.empty()) return result;
  const cv::Mat1b mask = warp(example.mask, cv::INTER_LINEAR);
  const bool has_unsure = recipe_.sources[source].kind == SourceKind::kCracked;
  result.mask.setTo(128, mask > 32).setTo(255, mask > (has_unsure ? 160 : 64));
  return result;
}

Canvas Sampler::real(size_t source, Random& random) const {
  const Source& settings = recipe_.sources[source];
  const float zoom = random.log_uniform(settings.zoom_low, settings.zoom_high);
  const auto [photo, mask] = crop(source, zoom, random);
  // People outline thin cracks with a brush a few pixels too wide.
  const int slack = settings.kind == SourceKind::kLabelled ? cvRound(2 * zoom) : 1;
  Canvas canvas{.image = to_float(photo),
                .labels = settings.kind == SourceKind::kCrackFree ? mask : labels_from_mask(mask, slack)};
  if (random.chance(0.3F)) add_clutter(canvas.image, 0.4F, random);
  if (random.chance(0.05F)) add_shadow(canvas.image, random);
  return canvas;
}

Canvas Sampler::rendered(const Source& source, Random& random) const {
  const cv::Size size(stage_.crop, stage_.crop);
  const auto any_of = [&](const std::vector<size_t>& sources, float zoom_low, float zoom_high) {
    const size_t chosen = random.pick(sources);
    return crop(chosen, random.log_uniform(zoom_low, zoom_high), random);
  };
  Canvas canvas{.image = source.backgrounds.empty() || random.chance(0.1F)
                             ? concrete(size, random)
                             : to_float(any_of(source.backgrounds, source.zoom_low, source.zoom_high).photo),
                .labels = cv::Mat1b(size, kSound)};
  add_clutter(canvas.image, 0.55F, random);
  if (!source.cuttings.empty() && random.chance(0.15F)) {
    const auto [photo, mask] = any_of(source.cuttings, 0.3F, 0.7F);
    add_cutting(canvas, lift_crack(photo, mask == 255), random);
  } else if (random.chance(0.82F)) {
    add_crack(canvas, random);
    if (random.chance(0.12F)) add_crack(canvas, random);
  }
  if (random.chance(0.1F)) add_shadow(canvas.image, random);
  if (!source.surroundings.empty() && random.chance(0.12F)) {
    const bool more_concrete = !source.backgrounds.empty() && random.chance(0.3F);
    add_edge(canvas, to_float(any_of(more_concrete ? source.backgrounds : source.surroundings, 0.5F, 2).photo), random);
  }
  return canvas;
}

Batch Sampler::batch(int step) const {
  const int side = stage_.crop;
  Batch batch{.size = stage_.batch,
              .photos = cv::Mat3b(stage_.batch * side, side),
              .labels = cv::Mat1b(stage_.batch * side, side)};
  parallel_for(stage_.batch, [&](size_t index) {
    Random random{static_cast<uint64_t>(recipe_.seed), static_cast<uint64_t>(step), index};
    // Each crop draws from its own slice of the mix, so that every batch is close to the recipe's shares.
    const double position = (static_cast<double>(index) + random.uniform()) / stage_.batch * source_odds_.back();
    const size_t source = std::ranges::upper_bound(source_odds_, position) - source_odds_.begin();
    const Source& settings = recipe_.sources[source];
    const Canvas canvas = settings.kind == SourceKind::kRendered ? rendered(settings, random) : real(source, random);
    const cv::Rect slot(0, static_cast<int>(index) * side, side, side);
    photograph(canvas.image, random).copyTo(batch.photos(slot));
    canvas.labels.copyTo(batch.labels(slot));
  });
  return batch;
}

}  // namespace hairline

#include "train/examples.h"

#include <opencv2/core.hpp>

#include "core/parallel.h"
#include "detect/box_centrelines.h"
#include "detect/crack_map.h"
#include "detect/decode.h"
#include "imaging/draw.h"
#include "imaging/thinning.h"
#include "media/photo.h"
#include "media/photo_files.h"

namespace hairline {
namespace {

std::vector<cv::Point> centreline(const cv::Mat1b& image, int level) {
  return thin(threshold(image, level), Thinning::kGuoHall).pixels;
}

/// The mean over mirrored views, which knows more than the model does in one pass: that is what self-training gains.
cv::Mat1b predict_from_four_views(const Model& model, const cv::Mat3b& photo) {
  cv::Mat1f sum(photo.size(), 0.F);
  for (int view = 0; view < 4; ++view) {
    const auto mirror = [view](cv::Mat image) {  // Each is its own inverse.
      if (view % 2 == 1) image = image.t();
      cv::Mat turned;
      if (view >= 2) cv::flip(image, turned, -1);
      return view >= 2 ? turned : image;
    };
    cv::add(sum, mirror(predict_map(model, mirror(photo))), sum, cv::noArray(), CV_32F);
  }
  cv::Mat1b mean;
  sum.convertTo(mean, CV_8U, 0.25);
  return mean;
}

}  // namespace

LabelledSet list_examples(SourceKind kind, const fs::path& folder) {
  LabelledSet set;
  if (kind == SourceKind::kLabelled) {
    set = read_labelled_set(folder);
  } else if (kind != SourceKind::kRendered) {
    for (const PhotoFile& file : find_photos({folder})) set.photos.push_back({.photo = file.path});
  }
  for (int label = 0; label < std::ssize(set.classes); ++label) {
    if (is_crack_class(set.classes, label)) continue;
    throw Error(
        "{} labels '{}' too, which would be learned as cracks; leave it out with 'hairline dataset convert --classes'",
        folder, set.classes[label]);
  }
  return set;
}

Examples load_examples(SourceKind kind, const fs::path& folder, const Progress& progress) {
  const std::vector<LabelledPhoto> files = list_examples(kind, folder).photos;
  Examples examples(files.size());
  parallel_for(files.size(), "Reading photos", progress, [&](size_t i) {
    examples[i].photo = read_photo(files[i].photo);
    if (kind != SourceKind::kLabelled) return;
    examples[i].mask = read_mask(files[i], examples[i].photo.size());
    examples[i].hotspots = centreline(examples[i].mask, 255);
  });
  return examples;
}

void label_with_model(Examples& cracked, const Model& model, const Progress& progress) {
  constexpr Thresholds kLenient{.pixel = 0.25F, .evidence_px = 12, .max_gap_px = 36};  // A crack is known to be there.
  constexpr int kUnsureLevel = 20;
  parallel_for(cracked.size(), "Labelling cracked photos", progress, [&](size_t i) {
    Example& example = cracked[i];
    const cv::Mat1b map = predict_from_four_views(model, example.photo);
    example.mask = cv::max(draw_mask(decode_map(map, kLenient), map.size()), cv::Mat((map >= kUnsureLevel) & 128));
    example.hotspots = centreline(example.mask, 255);
    example.weight = example.hotspots.empty() ? 0 : 1;
  });
}

void mine_mistakes(Examples& crack_free, const Model& model, const Progress& progress) {
  constexpr int kMistakeLevel = 64;
  constexpr double kMaxWeight = 8;  // The worst "mistakes" are often cracks that the labeller missed.
  parallel_for(crack_free.size(), "Finding mistakes", progress, [&](size_t i) {
    Example& example = crack_free[i];
    example.hotspots = centreline(predict_map(model, example.photo), kMistakeLevel);
    example.weight = std::min(kMaxWeight, 1 + static_cast<double>(example.hotspots.size()) / 6);
  });
}

}  // namespace hairline

#include <array>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "detect/shrunk.h"
#include "detect/tracker.h"
#include "media/photo.h"
#include "pipeline/detect_job.h"
#include "pipeline/models.h"
//
#include "api/calls.h"

namespace hairline::inline v0 {
namespace {

/// The caller's pixels themselves where they are BGR.
cv::Mat3b as_bgr(const Image& image) {
  constexpr std::array kChannels = {3, 3, 4, 4, 1};
  constexpr std::array<int, 5> kConversions = {0, cv::COLOR_RGB2BGR, cv::COLOR_BGRA2BGR, cv::COLOR_RGBA2BGR,
                                               cv::COLOR_GRAY2BGR};
  const auto layout = static_cast<size_t>(image.layout);
  if (image.pixels == nullptr || image.width <= 0 || image.height <= 0) throw UsageError("the image is empty");
  if (int64_t{image.width} * image.height > kMaxPhotoPixels) {
    throw UsageError("{} x {} pixels is over the limit of {}", image.width, image.height, kMaxPhotoPixels);
  }
  if (image.row_bytes != 0 && image.row_bytes < static_cast<size_t>(image.width) * kChannels.at(layout)) {
    throw UsageError("a row of {} bytes cannot hold {} pixels", image.row_bytes, image.width);
  }
  cv::Mat given(image.height, image.width, CV_8UC(kChannels.at(layout)), const_cast<uint8_t*>(image.pixels),
                image.row_bytes);
  if (image.layout == Layout::kBgr) return given;
  cv::Mat3b converted;
  cv::cvtColor(given, converted, kConversions.at(layout));
  return converted;
}

std::vector<Crack> to_public(const auto& found, cv::Size size) {
  std::vector<Crack> cracks;
  for (const auto& crack : found) {
    const cv::Rect box = bounds(crack, size);
    Crack& added = cracks.emplace_back(static_cast<int>(cracks.size()) + 1, crack.confidence,
                                       Rect{box.x, box.y, box.width, box.height}, length(crack));
    for (const Branch& branch : crack.branches) {
      std::vector<Point>& points = added.branches.emplace_back();
      for (const cv::Point2f point : branch.points) points.push_back({point.x, point.y});
    }
  }
  return cracks;
}

}  // namespace

Layout Image::layout_for(int channels, bool red_first) {
  if (channels == 1) return Layout::kGrey;
  if (channels == 3) return red_first ? Layout::kRgb : Layout::kBgr;
  if (channels == 4) return red_first ? Layout::kRgba : Layout::kBgra;
  throw std::invalid_argument(std::format("the image has {} channels; give 1, 3 or 4, last", channels));
}

struct Detector::State {
  Model model;
  int size_px;
  int threads;

  /// Hands `use` the image as BGR, and its cracks.
  std::vector<Crack> run(const Image& image, const auto& use) const {
    std::vector<Crack> cracks;
    with_public_errors([&] {
      run_job(threads, [&] {
        const cv::Mat3b pixels = as_bgr(image);
        cracks = use(pixels, detect_shrunk(model, pixels, size_px).cracks);
      });
    });
    return cracks;
  }
};

Detector::Detector(const Options& options) {
  show_heap_a_large_block();
  with_public_errors([&] {
    DetectorOptions chosen;
    const int threads = read_options(options_of(chosen), options);
    state_ = std::make_shared<State>(load_model(chosen.model, chosen.device), chosen.size_px, threads);
  });
}

std::vector<Crack> Detector::detect(const Image& image) const {
  return state_->run(image, [](const cv::Mat3b& pixels, const auto& found) { return to_public(found, pixels.size()); });
}

struct Tracker::State {
  std::mutex mutex;
  CrackTracker tracker;
};

Tracker::Tracker(Detector detector) : detector_(std::move(detector)), state_(std::make_shared<State>()) {}

std::vector<Crack> Tracker::track(const Image& frame) {
  return detector_.state_->run(frame, [&](const cv::Mat3b& pixels, const auto& found) {
    MotionView view(pixels);
    std::vector<Crack> cracks = to_public(found, pixels.size());
    const std::scoped_lock lock(state_->mutex);
    const Identities identities = state_->tracker.update(std::move(view), found);
    for (size_t i = 0; i < cracks.size(); ++i) {
      cracks[i].id = identities.ids[i];
      for (const auto& [id, into] : identities.joins) {
        if (into == cracks[i].id) cracks[i].joined.push_back(id);
      }
    }
    return cracks;
  });
}

}  // namespace hairline::inline v0

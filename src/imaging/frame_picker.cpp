#include "imaging/frame_picker.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

namespace hairline {
namespace {

/// The share of frame `a` that any of the `others` shows. Each frame is given by its matrix from the same first frame.
double shown_share(const cv::Matx33d& a, std::initializer_list<cv::Matx33d> others) {
  constexpr int kSamples = 1024;
  constexpr double kGolden = 0.6180339887;  // A lattice that is even along both sides, so thin strips count fairly.
  std::vector<cv::Matx33d> others_from_a;
  for (const cv::Matx33d& other : others) others_from_a.push_back(other * a.inv());
  int shown = 0;
  for (int i = 0; i < kSamples; ++i) {
    const cv::Point2f point = cv::Point2d((i + 0.5) / kSamples, std::fmod((i + 0.5) * kGolden, 1));
    const auto shows = [&](const cv::Matx33d& other) { return cv::Rect2f(0, 0, 1, 1).contains(moved(other, point)); };
    shown += std::ranges::any_of(others_from_a, shows) ? 1 : 0;
  }
  return 1. * shown / kSamples;
}

/// The smaller of the two shares, so that coming closer counts as moving on.
double overlap_of(const cv::Matx33d& a, const cv::Matx33d& b) {
  return std::min(shown_share(a, {b}), shown_share(b, {a}));
}

}  // namespace

double frame_sharpness(const cv::Mat1b& frame) {
  constexpr int kRows = 128;
  std::array<int64_t, 2> energy{};
  for (int y = 1; y + 1 < frame.rows; y += std::max(1, frame.rows / kRows) | 1) {  // Odd, to miss no part of a block.
    const uchar* above = frame[y - 1];
    const uchar* row = frame[y];
    const uchar* below = frame[y + 1];
    int along = 0;
    int across = 0;
    for (int x = 1; x + 1 < frame.cols; ++x) {
      along += (row[x + 1] - row[x - 1]) * (row[x + 1] - row[x - 1]);
      across += (below[x] - above[x]) * (below[x] - above[x]);
    }
    energy[0] += along;
    energy[1] += across;
  }
  return static_cast<double>(std::ranges::min(energy));
}

FramePicker::FramePicker(double overlap, std::function<void(const std::any&)> pick)
    : overlap_(overlap), pick_(std::move(pick)) {}

void FramePicker::add(std::any frame, MotionView view, double sharpness) {
  constexpr double kStopsBetweenPicks = 8;
  constexpr size_t kMostStops = 24;
  constexpr int kLostFramesPerPick = 10;
  const cv::Matx33d to_pixels = cv::Matx33d::diag({1. * view.size.width, 1. * view.size.height, 1});
  if (const auto step = follower_.follow(std::move(view))) {
    now_from_first_ = to_pixels.inv() * *step * to_pixels * now_from_first_;
    if (lost_for_ > 1) finish();
    lost_for_ = 0;
  } else if (lost_for_++ % kLostFramesPerPick == 0) {
    // What the camera did is unknown: close the path so far, and keep the best of every few frames until it is found.
    finish();
  }

  Stop stop{.frame = std::move(frame), .sharpness = sharpness, .from_first = now_from_first_};
  if (!stops_.empty() && 1 - overlap_of(stretch_from_first_, now_from_first_) < (1 - overlap_) / kStopsBetweenPicks) {
    if (sharpness > stops_.back().sharpness) stops_.back() = std::move(stop);
    return;
  }
  stretch_from_first_ = now_from_first_;
  while (!stops_.empty() && (!picked_from_first_ || stops_.size() >= kMostStops || reach() < stops_.size())) pick_one();
  stops_.push_back(std::move(stop));
}

/// How many of the stops could be the next pick: they overlap the last one enough, and cut no corner of the path.
size_t FramePicker::reach() const {
  constexpr double kShown = 0.96;
  for (size_t i = 0; i < stops_.size(); ++i) {
    const cv::Matx33d& candidate = stops_[i].from_first;
    if (overlap_of(*picked_from_first_, candidate) < overlap_) return i;
    for (size_t passed = 0; passed < i; ++passed) {
      if (shown_share(stops_[passed].from_first, {*picked_from_first_, candidate}) < kShown) return i;
    }
  }
  return stops_.size();
}

void FramePicker::pick_one() {
  constexpr double kPreferFar = 0.2;  // A nearer frame costs more photos, and must be clearly sharper.
  const size_t count = picked_from_first_ ? std::max<size_t>(reach(), 1) : 1;
  const auto merit = [&](size_t i) {
    return stops_[i].sharpness * (1 + kPreferFar * static_cast<double>(i) / static_cast<double>(count));
  };
  size_t best = count / 2;
  for (size_t i = best + 1; i < count; ++i) best = merit(i) >= merit(best) ? i : best;
  pick_(stops_[best].frame);
  picked_from_first_ = stops_[best].from_first;
  stops_.erase(stops_.begin(), stops_.begin() + static_cast<std::ptrdiff_t>(best) + 1);
}

void FramePicker::finish() {
  constexpr double kShown = 0.99;
  const auto shows_more = [&](const Stop& stop) {
    return !picked_from_first_ || shown_share(stop.from_first, {*picked_from_first_}) < kShown;
  };
  while (std::ranges::any_of(stops_, shows_more)) {
    // Where the last stop is in reach, it alone finishes the path.
    if (picked_from_first_ && reach() == stops_.size()) stops_.erase(stops_.begin(), stops_.end() - 1);
    pick_one();
  }
  stops_.clear();
  picked_from_first_.reset();
  now_from_first_ = cv::Matx33d::eye();
}

}  // namespace hairline

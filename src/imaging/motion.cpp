#include "imaging/motion.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "core/crack.h"
#include "imaging/sample.h"

namespace hairline {
namespace {

constexpr int kLongestSide = 480;
constexpr int kLevels = 2;
constexpr int kWindow = 16;

/// Concrete has grain everywhere and corners nowhere, so the points that are followed lie on a plain grid.
Polyline grid_points(cv::Size size) {
  constexpr double kPoints = 48;
  const double spacing = std::sqrt(size.area() / kPoints);
  const cv::Size count(std::max(2, cvRound(size.width / spacing)), std::max(2, cvRound(size.height / spacing)));
  Polyline points;
  for (int row = 0; row < count.height; ++row) {
    for (int column = 0; column < count.width; ++column) {
      points.emplace_back((column + 0.5) * size.width / count.width, (row + 0.5) * size.height / count.height);
    }
  }
  return points;
}

/// Lucas-Kanade flow from where `guess` leads, and the motion that the most points agree on.
std::optional<cv::Matx33d> refine(const MotionView& before, const MotionView& after, const cv::Matx33d& guess) {
  constexpr double kAgreementPx = 0.6;
  constexpr int kFewest = 8;
  const cv::Rect2f frame({}, cv::Size2f(after.pyramid[0].size()));
  Polyline from = grid_points(after.pyramid[0].size());
  std::erase_if(from, [&](cv::Point2f point) { return !frame.contains(moved(guess, point)); });
  if (from.size() < kFewest) return std::nullopt;
  Polyline to;
  for (const cv::Point2f point : from) to.push_back(moved(guess, point));
  std::vector<uchar> found;
  cv::calcOpticalFlowPyrLK(before.pyramid, after.pyramid, from, to, found, cv::noArray(), {kWindow, kWindow}, kLevels,
                           {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 15, 0.01}, cv::OPTFLOW_USE_INITIAL_FLOW,
                           1e-5);
  Polyline starts;
  Polyline ends;
  for (size_t i = 0; i < from.size(); ++i) {
    if (found[i] == 0) continue;
    starts.push_back(from[i]);
    ends.push_back(to[i]);
  }
  if (starts.size() < kFewest) return std::nullopt;
  const cv::Mat1d fit = cv::estimateAffinePartial2D(starts, ends, found, cv::RANSAC, kAgreementPx, 200);
  if (fit.empty() || cv::countNonZero(found) < std::max<int>(kFewest, static_cast<int>(starts.size()) / 4)) {
    return std::nullopt;
  }
  return cv::Matx33d(fit(0, 0), fit(0, 1), fit(0, 2), fit(1, 0), fit(1, 1), fit(1, 2), 0, 0, 1);
}

/// The shift of the whole picture, for a jump too far for the flow.
cv::Matx33d find_shift(const MotionView& before, const MotionView& after) {
  cv::Mat1f a = before.pyramid[0];
  cv::Mat1f b = after.pyramid[0];
  a -= cv::mean(a);
  b -= cv::mean(b);
  cv::Mat window;
  cv::createHanningWindow(window, a.size(), CV_32F);
  const cv::Point2d shift = cv::phaseCorrelate(a, b, window);
  return {1, 0, shift.x, 0, 1, shift.y, 0, 0, 1};
}

}  // namespace

MotionView::MotionView(const cv::Mat& frame) : size(frame.size()) {
  while (std::max(size.width, size.height) > kLongestSide * reduction) reduction *= 2;
  if (std::min(size.width, size.height) < kWindow * reduction) return;
  cv::Mat grey;
  if (frame.channels() == 3) {
    cv::cvtColor(shrink(frame, reduction), grey, cv::COLOR_BGR2GRAY);
  } else {
    grey = frame;
    for (int done = 1; done < reduction; done *= 2) {  // Halving is OpenCV's one fast case.
      const cv::Mat even = grey(cv::Rect({}, grey.size() / 2 * 2));
      cv::resize(even, grey, even.size() / 2, 0, 0, cv::INTER_AREA);
    }
  }
  cv::buildOpticalFlowPyramid(grey, pyramid, {kWindow, kWindow}, kLevels, true,
                              cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED, cv::BORDER_CONSTANT, false);
}

std::optional<cv::Matx33d> MotionFollower::follow(MotionView view) {
  std::optional<cv::Matx33d> step;
  if (view.size == before_.size && !view.pyramid.empty()) {
    step = refine(before_, view, last_step_);
    if (!step) step = refine(before_, view, find_shift(before_, view));
  }
  before_ = std::move(view);
  last_step_ = step.value_or(cv::Matx33d::eye());
  if (!step) return std::nullopt;
  const double scale = before_.reduction;
  const cv::Matx33d frame_from_copy(scale, 0, (scale - 1) / 2, 0, scale, (scale - 1) / 2, 0, 0, 1);
  return frame_from_copy * *step * frame_from_copy.inv();
}

}  // namespace hairline

#include "detect/tracker.h"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "imaging/frame_picker.h"

namespace hairline {
namespace {

const cv::Size kFrame(320, 240);

const cv::Mat1b& grain() {
  static const cv::Mat1b wall = [] {
    cv::Mat1b noise(1000, 1400);
    cv::RNG(1).fill(noise, cv::RNG::NORMAL, 128, 25);
    cv::GaussianBlur(noise, noise, {}, 2);
    return noise;
  }();
  return wall;
}

Crack line_crack(cv::Point2f from, cv::Point2f to) { return {.branches = {{.points = {from, to}, .radii = {2, 2}}}}; }

TEST(Tracker, FollowsACameraThatTurnsZoomsAndJumps) {
  CrackTracker tracker;
  for (int i = 0; i < 20; ++i) {
    cv::Matx23d view = cv::getRotationMatrix2D_({500, 400}, 2. * i, 1 + 0.01 * i);
    view(0, 2) -= 300 + 3 * i + (i > 10 ? 70 : 0);
    view(1, 2) -= 280;
    cv::Mat frame;
    cv::warpAffine(grain(), frame, view, kFrame);
    const auto at = [&](double x, double y) { return cv::Point2d(view * cv::Vec3d(x, y, 1)); };
    // Two cracks 30 px apart, which the jump of 70 px would confuse.
    const Identities found = tracker.update(
        MotionView(frame), {line_crack(at(500, 350), at(500, 450)), line_crack(at(530, 350), at(530, 450))});
    EXPECT_EQ(found.ids, (std::vector{1, 2})) << i;
  }
}

TEST(Tracker, JoinsPartsThatTurnOutToMeet) {
  CrackTracker tracker;
  const MotionView still(grain()(cv::Rect({}, kFrame)));
  const std::vector<Crack> parts = {line_crack({20, 100}, {120, 100}), line_crack({200, 100}, {300, 100})};
  EXPECT_EQ(tracker.update(still, parts).ids, (std::vector{1, 2}));
  const Identities whole = tracker.update(still, {line_crack({20, 100}, {300, 100})});
  EXPECT_EQ(whole.ids, std::vector{1});
  EXPECT_EQ(whole.joins, (std::vector{std::pair(2, 1)}));
  EXPECT_TRUE(tracker.update(still, {}).ids.empty());
  EXPECT_EQ(tracker.update(still, parts).ids, (std::vector{1, 1}));
}

/// The frames picked where each frame's corner is the next of `path`.
std::vector<cv::Rect> picks_along(const std::vector<cv::Point>& path, double overlap) {
  std::vector<cv::Rect> picks;
  FramePicker picker(overlap, [&](const std::any& frame) { picks.push_back(std::any_cast<cv::Rect>(frame)); });
  for (const cv::Point corner : path) {
    const cv::Mat1b frame = grain()(cv::Rect(corner, kFrame));
    picker.add(cv::Rect(corner, kFrame), MotionView(frame), frame_sharpness(frame));
  }
  picker.finish();
  return picks;
}

TEST(FramePicker, KeepsTheOverlapAndCutsNoCorner) {
  std::vector<cv::Point> path = {{0, 0}};
  for (const auto& [step, count] : {std::pair(cv::Point(10, 0), 95), {{-10, 0}, 40}, {{0, 10}, 50}, {{0, 0}, 30}}) {
    for (int i = 0; i < count; ++i) path.push_back(path.back() + step);
  }
  const std::vector<cv::Rect> picks = picks_along(path, 0.5);
  EXPECT_LE(picks.size(), 20);
  cv::Mat1b missed(grain().size(), 0);
  for (const cv::Point corner : path) missed(cv::Rect(corner, kFrame)) = 1;
  const int shown = cv::countNonZero(missed);
  for (size_t i = 0; i < picks.size(); ++i) {
    missed(picks[i]) = 0;
    EXPECT_GE((picks[i] & picks[std::max<size_t>(i, 1) - 1]).area(), 0.49 * kFrame.area());
  }
  EXPECT_LT(cv::countNonZero(missed), 0.02 * shown);
}

TEST(FramePicker, TakesOneFrameOfAHoverAndOneAfterACut) {
  std::vector<cv::Point> path(50, {0, 0});
  EXPECT_EQ(picks_along(path, 0.5).size(), 1);
  path.insert(path.end(), 3, {900, 600});
  EXPECT_EQ(picks_along(path, 0.5).size(), 2);
}

}  // namespace
}  // namespace hairline

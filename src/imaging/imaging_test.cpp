#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>
#include <opencv2/ximgproc.hpp>

#include "core/random.h"
#include "imaging/draw.h"
#include "imaging/thinning.h"
#include "imaging/trace.h"

namespace hairline {
namespace {

cv::Mat1b lines(const std::vector<std::pair<cv::Point, cv::Point>>& ends, int thickness) {
  cv::Mat1b mask(600, 800, uchar{0});
  for (const auto& [from, to] : ends) cv::line(mask, from, to, 255, thickness);
  return mask;
}

cv::Mat1b blobs(uint64_t seed) {
  cv::Mat1f noise(90, 120);
  cv::RNG(seed).fill(noise, cv::RNG::NORMAL, 0, 1);
  cv::GaussianBlur(noise, noise, {}, Random{seed}.uniform(0.5F, 4));
  return noise > 0;
}

}  // namespace

TEST(Thinning, EqualsOpenCVsOnRandomShapes) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    cv::Mat1b mask;
    cv::copyMakeBorder(blobs(seed), mask, 1, 1, 1, 1, cv::BORDER_CONSTANT);
    for (const auto& [ours, theirs] : {std::pair(Thinning::kZhangSuen, cv::ximgproc::THINNING_ZHANGSUEN),
                                       std::pair(Thinning::kGuoHall, cv::ximgproc::THINNING_GUOHALL)}) {
      cv::Mat1b expected;
      cv::ximgproc::thinning(mask, expected, theirs);
      EXPECT_EQ(cv::countNonZero((thin(threshold(mask, 1), ours).image > 0) != expected), 0) << seed;
    }
  }
}

TEST(Trace, LengthIsRightAtAnyAngleAndThickness) {
  for (const int thickness : {1, 2, 5, 40}) {
    for (int degrees = 0; degrees < 180; degrees += 11) {
      const cv::Point half = heading(static_cast<float>(degrees * CV_PI / 180)) * 250;
      const auto cracks = trace(lines({{cv::Point(400, 300) - half, cv::Point(400, 300) + half}}, thickness), 1);
      ASSERT_EQ(cracks.size(), 1);
      EXPECT_EQ(cracks[0].branches.size(), 1);
      EXPECT_NEAR(length(cracks[0]), 500, 10) << thickness << " px at " << degrees;
    }
  }
}

TEST(Trace, AWideCrackRunsToTheFrame) {
  EXPECT_NEAR(length(trace(lines({{{-50, 300}, {850, 300}}}, 100), 1).at(0)), 800, 8);
}

TEST(Trace, AForkIsOneCrackWhoseLengthIsTheSumOfItsBranches) {
  const auto cracks = trace(lines({{{100, 300}, {700, 300}}, {{400, 300}, {400, 100}}}, 4), 1);
  ASSERT_EQ(cracks.size(), 1);
  EXPECT_EQ(cracks[0].branches.size(), 3);
  EXPECT_NEAR(length(cracks[0]), 800, 10);
}

TEST(Trace, PinholesAndBumpsAddNoBranchesButIslandsDo) {
  cv::Mat1b mask = lines({{{100, 300}, {700, 300}}}, 40);
  for (int x = 150; x < 700; x += 50) {
    cv::circle(mask, {x, 290 + x % 20}, 3, 0, cv::FILLED);
    cv::circle(mask, {x, 322}, 6, 255, cv::FILLED);
  }
  EXPECT_EQ(trace(mask, 1).at(0).branches.size(), 1);

  cv::Mat1b ring(200, 200, uchar{0});
  cv::circle(ring, {100, 100}, 18, 255, 3);
  EXPECT_NEAR(length(trace(ring, 1).at(0)), 2 * CV_PI * 18, 5);
}

TEST(Trace, BridgesOnlyEndsThatFaceEachOther) {
  EXPECT_EQ(trace(lines({{{100, 300}, {390, 300}}, {{410, 300}, {700, 300}}}, 3), 1, {.max_gap_px = 24}).size(), 1);
  EXPECT_EQ(trace(lines({{{100, 300}, {400, 300}}, {{100, 320}, {400, 320}}}, 3), 1, {.max_gap_px = 24}).size(), 2);
}

TEST(Trace, AnyMaskGivesBranchesInsideTheFrame) {
  for (uint64_t seed = 1; seed <= 50; ++seed) {
    const cv::Mat1b mask = blobs(seed);
    for (const Crack& crack : trace(mask, 1, {.max_gap_px = 20})) {
      for (const auto& [points, radii] : crack.branches) {
        ASSERT_GE(points.size(), 2);
        ASSERT_EQ(points.size(), radii.size());
        for (const cv::Point point : points) ASSERT_TRUE(cv::Rect({}, mask.size()).contains(point));
      }
    }
  }
}

TEST(DrawMask, GivesBackWhatWasTraced) {
  const cv::Mat1b mask = lines({{{100, 100}, {700, 500}}}, 15);
  cv::Mat1b differences;
  cv::erode(draw_mask(trace(mask, 1), mask.size()) != mask, differences, cv::Mat());
  EXPECT_EQ(cv::countNonZero(differences), 0);
}

}  // namespace hairline

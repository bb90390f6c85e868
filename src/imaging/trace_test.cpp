// Properties of thinning and tracing, on seeded random masks.

#include "imaging/trace.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/random.h"
#include "imaging/thinning.h"

namespace hairline {
namespace {

constexpr uint64_t kCases = 100;

/// Smooth shapes with holes and specks, clear of the frame.
cv::Mat1b any_shapes(Random& random) {
  cv::Mat1f noise(70, 90);
  for (float& value : noise) value = random.normal();
  cv::GaussianBlur(noise, noise, {}, random.uniform(0.5F, 3));
  cv::Mat1b mask;
  cv::copyMakeBorder(noise > 0, mask, 2, 2, 2, 2, cv::BORDER_CONSTANT);
  return mask;
}

/// A line that wanders to the right, within 25 pixels of the height `y`.
std::vector<cv::Point> wandering(int y, Random& random) {
  std::vector<cv::Point> line = {{random.integer(20, 60), y}};
  for (int steps = random.integer(5, 14); steps > 0; --steps)
    line.emplace_back(line.back().x + random.integer(20, 30),
                      std::clamp(line.back().y + random.integer(-12, 12), y - 25, y + 25));
  return line;
}

int count_parts(const cv::Mat1b& mask, int connectivity) {
  cv::Mat labels;
  return cv::connectedComponents(mask, labels, connectivity) - 1;
}

}  // namespace

TEST(Thinning, KeepsEveryPartAndHoleAndIsThenDone) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    const cv::Mat1b mask = any_shapes(random);
    const PixelSet lines = thin(threshold(mask, 1), Thinning::kGuoHall);
    const cv::Mat1b drawn = lines.image > 0;
    EXPECT_EQ(cv::countNonZero(drawn), lines.pixels.size()) << seed;
    EXPECT_EQ(cv::countNonZero(drawn & ~mask), 0) << seed;
    EXPECT_EQ(count_parts(drawn, 8), count_parts(mask, 8)) << seed;
    EXPECT_EQ(count_parts(~drawn, 4), count_parts(~mask, 4)) << seed;
    EXPECT_EQ(thin(clone(lines), Thinning::kGuoHall).pixels.size(), lines.pixels.size()) << seed;
  }
}

TEST(Trace, KeepsEachLineAndItsLengthHoweverItIsTurned) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    cv::Mat1b mask(320, 520, uchar{0});
    std::vector<double> drawn;
    for (int row = random.integer(1, 4); row > 0; --row) {
      const std::vector<cv::Point> line = wandering(80 * row - 40, random);
      cv::polylines(mask, line, false, 255, random.integer(1, 12));
      drawn.push_back(cv::arcLength(line, false));
    }
    std::ranges::sort(drawn);
    cv::flip(random.chance(0.5F) ? mask : cv::Mat1b(mask.t()), mask, random.integer(-1, 1));
    std::vector<double> traced;
    for (const Crack& crack : trace(mask, 1)) traced.push_back(length(crack));
    std::ranges::sort(traced);
    ASSERT_EQ(traced.size(), drawn.size()) << seed;
    for (size_t i = 0; i < drawn.size(); ++i) EXPECT_NEAR(traced[i], drawn[i], 6 + 0.03 * drawn[i]) << seed;
  }
}

TEST(Trace, AShiftedMaskGivesTheSameCracksShifted) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    const cv::Mat1b shapes = any_shapes(random);
    const cv::Point shift{random.integer(0, 300), random.integer(0, 100)};
    const auto trace_at = [&](cv::Point corner) {
      cv::Mat1b mask(200, 420, uchar{0});
      shapes.copyTo(mask({corner + cv::Point(10, 10), shapes.size()}));
      return trace(mask, 1, {.max_gap_px = 12});
    };
    const std::vector<Crack> here = trace_at({});
    const std::vector<Crack> there = trace_at(shift);
    ASSERT_EQ(here.size(), there.size()) << seed;
    for (size_t i = 0; i < here.size(); ++i) {
      ASSERT_EQ(here[i].branches.size(), there[i].branches.size()) << seed;
      for (size_t j = 0; j < here[i].branches.size(); ++j) {
        // A tip is carried on in steps of two pixels, and a point half-way between two pixels may round either way.
        constexpr double kTipPx = 2.5;
        const Polyline& first = here[i].branches[j].points;
        const Polyline& second = there[i].branches[j].points;
        EXPECT_LT(cv::norm(second.front() - first.front() - cv::Point2f(shift)), kTipPx) << seed;
        EXPECT_LT(cv::norm(second.back() - first.back() - cv::Point2f(shift)), kTipPx) << seed;
        EXPECT_NEAR(length(second), length(first), 2 * kTipPx) << seed;
      }
    }
  }
}

}  // namespace hairline

// Properties of boxes and polylines, on seeded random cases.

#include <gtest/gtest.h>

#include <algorithm>

#include "core/boxes.h"
#include "core/crack.h"
#include "core/random.h"

namespace hairline {
namespace {

constexpr uint64_t kCases = 300;
constexpr std::array kOverlaps = {Overlap::kIou, Overlap::kDiou, Overlap::kCiou};

/// Of whole numbers, so that its pixels can be counted. Some have no area.
cv::Rect2f any_box(Random& random) {
  return cv::Rect{random.integer(-20, 20), random.integer(-20, 20), random.integer(0, 30), random.integer(0, 30)};
}

/// Some of its points repeat.
Polyline any_line(Random& random) {
  Polyline line = {{random.uniform(-20, 220), random.uniform(-20, 170)}};
  for (int i = random.integer(0, 40); i > 0; --i)
    line.push_back(line.back() + heading(random.angle()) * (random.chance(0.1F) ? 0 : random.uniform(0, 9)));
  return line;
}

}  // namespace

TEST(BoxGeometry, IouIsTheShareOfPixelsThatBothHold) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    const cv::Rect2f a = any_box(random);
    const cv::Rect2f b = any_box(random);
    int both = 0;
    int either = 0;
    for (int i = 0; i < 70 * 70; ++i) {
      const cv::Point2f pixel = cv::Point(i % 70 - 20, i / 70 - 20);
      both += a.contains(pixel) && b.contains(pixel) ? 1 : 0;
      either += a.contains(pixel) || b.contains(pixel) ? 1 : 0;
    }
    EXPECT_NEAR(iou(a, b), 1. * both / std::max(either, 1), 1e-6) << seed;
  }
}

TEST(BoxGeometry, OverlapsAreOrderedSymmetricAndTheSameAnywhereAtAnySize) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    const cv::Rect2f a = any_box(random);
    const cv::Rect2f b = any_box(random);
    const float zoom = random.log_uniform(0.1F, 50);
    const cv::Point2f shift{random.uniform(-99, 99), random.uniform(-99, 99)};
    const auto moved = [&](cv::Rect2f box) { return cv::Rect2f((box.tl() + shift) * zoom, box.size() * zoom); };
    float plainer = 1;
    for (const Overlap kind : kOverlaps) {
      const float value = overlap(kind, a, b);
      EXPECT_LE(value, std::exchange(plainer, value)) << seed;
      EXPECT_NEAR(value, overlap(kind, b, a), 1e-6) << seed;
      EXPECT_NEAR(value, overlap(kind, moved(a), moved(b)), 1e-3 * std::max(1.F, -value)) << seed;
      EXPECT_NEAR(overlap(kind, a, a), a.empty() ? 0 : 1, 1e-6) << seed;
    }
  }
}

TEST(Suppression, IgnoresOrderAndOtherClassesAndIsDoneAfterOnePass) {
  const auto confidences = [](const std::vector<Box>& boxes) {
    std::vector<float> values(boxes.size());
    std::ranges::transform(boxes, values.begin(), &Box::confidence);
    return values;
  };
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    std::vector<Box> boxes(random.integer(0, 60));
    for (Box& box : boxes) box = {any_box(random), random.integer(0, 2), random.uniform()};
    const Overlap kind = random.pick(kOverlaps);
    const float most = random.uniform();
    const auto kept_of = [&](const std::vector<Box>& given) { return suppress(given, kind, most, given.size()); };
    std::vector<Box> kept = kept_of(boxes);
    EXPECT_TRUE(std::ranges::is_sorted(kept, std::greater(), &Box::confidence)) << seed;
    EXPECT_EQ(confidences(kept_of(kept)), confidences(kept)) << seed;
    EXPECT_EQ(confidences(kept_of({boxes.rbegin(), boxes.rend()})), confidences(kept)) << seed;
    std::vector<float> best = confidences(kept);
    best.resize(best.size() / 2);
    EXPECT_EQ(confidences(suppress(boxes, kind, most, best.size())), best) << seed;
    for (std::vector<Box>* list : {&boxes, &kept}) std::erase_if(*list, [](const Box& box) { return box.label != 0; });
    EXPECT_EQ(confidences(kept_of(boxes)), confidences(kept)) << seed;
  }
}

TEST(Polylines, LengthAddsUpAndSurvivesTurningMovingAndReversing) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    const Polyline line = any_line(random);
    const auto cut = line.begin() + random.integer(0, static_cast<int>(line.size()) - 1);
    EXPECT_NEAR(length(Crack{{{{line.begin(), cut + 1}}, {{cut, line.end()}}}}), length(line), 1e-6) << seed;
    EXPECT_GE(length(line) + 1e-4, cv::norm(line.back() - line.front())) << seed;
    const cv::Point2f x_axis = heading(random.angle()) * 3;
    Polyline other(line.rbegin(), line.rend());
    for (cv::Point2f& point : other) point = x_axis * point.x + perpendicular(x_axis) * point.y + cv::Point2f(7, -90);
    EXPECT_NEAR(length(other), 3 * length(line), 0.01) << seed;
  }
}

TEST(Polylines, ATangentIsAUnitVectorThatFollowsAnArc) {
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    const Polyline line = any_line(random);
    for (size_t i = 0; i < line.size(); ++i)
      ASSERT_NEAR(cv::norm(tangent(line, i, random.uniform(0, 30))), 1, 1e-5) << seed;
    const float start = random.angle();
    const float radius = random.uniform(50, 500);
    Polyline arc;
    for (int i = -30; i <= 30; ++i) arc.push_back(heading(start + static_cast<float>(i) / radius) * radius);
    EXPECT_GT(tangent(arc, 30, random.uniform(1, 25)).dot(perpendicular(heading(start))), 0.999) << seed;
  }
}

TEST(Polylines, BoundsHoldEveryPointInThePhotoAndLittleElse) {
  const cv::Rect frame(0, 0, 200, 150);
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    Random random{seed};
    const Polyline line = any_line(random);
    const float radius = random.uniform(0, 6);
    const cv::Rect box = bounds({{{line, std::vector(line.size(), radius)}}}, frame.size());
    EXPECT_EQ(box & frame, box) << seed;
    for (const cv::Point pixel : line) EXPECT_EQ(box.contains(pixel), frame.contains(pixel)) << seed;
    const cv::Rect2f tight = enclosing(line);
    EXPECT_LE(box.width, tight.width + 2 * radius + 2) << seed;
    EXPECT_LE(box.height, tight.height + 2 * radius + 2) << seed;
  }
}

}  // namespace hairline

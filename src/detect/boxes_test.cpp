#include <gtest/gtest.h>

#include <algorithm>

#include "core/random.h"
#include "detect/box_centrelines.h"

namespace hairline {

TEST(Suppression, DiouKeepsANeighbourThatIouDrops) {
  const std::vector<Box> boxes = {{{0, 0, 30, 10}, 0, 0.9F}, {{10, 0, 30, 10}, 0, 0.8F}, {{0, 0, 30, 10}, 1, 0.7F}};
  EXPECT_EQ(suppress(boxes, Overlap::kIou, 0.45F, 10).size(), 2);  // Their IoU is 0.5, and their DIoU 0.44.
  EXPECT_EQ(suppress(boxes, Overlap::kDiou, 0.45F, 10).size(), 3);
  EXPECT_EQ(suppress(boxes, Overlap::kDiou, 0.45F, 1).at(0).confidence, 0.9F);
}

TEST(Suppression, LeavesNoPairOverTheLimitAndDropsNoneWithoutCause) {
  Random random{3};
  std::vector<Box> boxes(300);
  for (Box& box : boxes) {
    box = {{random.uniform(0, 90), random.uniform(0, 90), random.uniform(0, 60), random.uniform(0, 60)},
           0,
           random.uniform()};
  }
  for (const Overlap kind : {Overlap::kIou, Overlap::kDiou, Overlap::kCiou}) {
    const std::vector<Box> kept = suppress(boxes, kind, 0.3F, boxes.size());
    for (const Box& box : boxes) {
      const bool hidden = std::ranges::any_of(kept, [&](const Box& other) {
        return other.confidence > box.confidence && overlap(kind, other.rect, box.rect) > 0.3F;
      });
      EXPECT_NE(hidden, std::ranges::count(kept, box.rect, &Box::rect) == 1);
    }
  }
}

TEST(TileMerging, JoinsThePartsOfASlantingCrackAndKeepsOthersApart) {
  const std::vector<Box> merged = merge_tiles(
      {{{0, 0, 100, 100}, {{{10, 5, 90, 45}, 0, 0.9F}, {{85, 80, 8, 8}, 0, 0.6F}}},
       {{80, 0, 100, 100}, {{{80, 40, 70, 35}, 0, 0.5F}, {{85, 81, 8, 8}, 0, 0.4F}, {{120, 85, 50, 10}, 0, 0.3F}}}},
      {});
  ASSERT_EQ(merged.size(), 3);
  EXPECT_EQ(merged[0].rect, cv::Rect2f(10, 5, 140, 70));
  EXPECT_EQ(merged[0].confidence, 0.9F);
  EXPECT_EQ(merged[1].rect, cv::Rect2f(85, 80, 8, 9));
}

TEST(CrackClasses, AreKnownByName) {
  const std::vector<std::string> classes = {"Hairline Crack", "spall", "no_crack", "crack-free", "uncracked"};
  for (int label = 0; label < 5; ++label) EXPECT_EQ(is_crack_class(classes, label), label == 0);
  EXPECT_TRUE(is_crack_class({"Riss"}, 0));
}

}  // namespace hairline

#include <gtest/gtest.h>

#include "metrics/box_scores.h"
#include "metrics/mask_scores.h"

namespace hairline {

TEST(MaskScores, CountLengthWithinTheTolerance) {
  cv::Mat1b label(100, 200, uchar{0});
  cv::Mat1b predicted = label.clone();
  label(cv::Rect(0, 50, 200, 1)) = 255;
  predicted(cv::Rect(0, 54, 100, 1)) = 255;
  predicted(cv::Rect(150, 55, 50, 1)) = 255;
  const MaskCounts counts = compare_masks(predicted, label);
  EXPECT_DOUBLE_EQ(counts.completeness(), 100. / 200);
  EXPECT_DOUBLE_EQ(counts.correctness(), 100. / 150);
  EXPECT_DOUBLE_EQ(counts.centreline_iou(), 100. / 250);
  EXPECT_EQ(counts.pixel_f1(), 0);
}

TEST(BoxScores, ADuplicateOrAnotherClassIsFalse) {
  const cv::Rect2f a(0, 0, 10, 10);
  const cv::Rect2f b(50, 50, 10, 10);
  EXPECT_DOUBLE_EQ(score_boxes({{.predicted = {{a, 0, 0.9F}, {b, 0, 0.7F}}, .labelled = {{a}, {b}}}}).ap50, 1);
  EXPECT_DOUBLE_EQ(score_boxes({{.predicted = {{a, 0, 0.9F}, {b, 0, 0.7F}}, .labelled = {{a}, {b, 1}}}}).ap50, 0.5);
  const BoxScores scores =
      score_boxes({{.predicted = {{a, 0, 0.9F}, {a, 0, 0.8F}, {b, 0, 0.4F}}, .labelled = {{a}, {b}}}});
  EXPECT_NEAR(scores.ap50, (51 + 50 * 2. / 3) / 101, 1e-12);
  EXPECT_NEAR(scores.ap50_95, scores.ap50, 1e-12);
  EXPECT_EQ(scores.precision, 0.5);
  EXPECT_EQ(scores.recall, 0.5);
}

}  // namespace hairline

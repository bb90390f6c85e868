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

TEST(AveragePrecision, ADuplicateIsFalse) {
  const cv::Rect2d a(0, 0, 10, 10);
  const cv::Rect2d b(50, 50, 10, 10);
  EXPECT_DOUBLE_EQ(average_precision({{.predicted = {{a, 0.9}, {b, 0.7}}, .labelled = {a, b}}}), 1);
  EXPECT_NEAR(average_precision({{.predicted = {{a, 0.9}, {a, 0.8}, {b, 0.7}}, .labelled = {a, b}}}),
              (51 + 50 * 2. / 3) / 101, 1e-12);
}

}  // namespace hairline

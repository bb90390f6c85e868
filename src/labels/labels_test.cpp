#include <opencv2/core.hpp>

#include "core/files.h"
#include "core/testing.h"
#include "labels/masks.h"
#include "media/photo.h"

namespace hairline {

TEST(Polygons, FillTheirAreaEvenWhenThinnerThanAPixel) {
  const Scratch scratch;
  write_file(scratch / "a.txt",
             "\xEF\xBB\xBF"
             "0 0.1 0.1 0.5 0.1 0.5 0.3 0.1 0.3\r\n\r\n0 0.1 0.8 0.9 0.8 0.9 0.801\r\n");
  const cv::Mat1b mask = read_mask(scratch / "a.txt", {200, 100});
  EXPECT_NEAR(cv::countNonZero(mask.rowRange(0, 50)), 80 * 20, 110);
  EXPECT_GE(cv::countNonZero(mask.rowRange(50, 100)), 160);
  EXPECT_EQ(read_outlines(scratch / "a.txt", {200, 100}).size(), 2);
}

TEST(Polygons, BadLinesAreNamed) {
  const Scratch scratch;
  for (const auto& [line, words] : {std::pair("0 0.5 0.5 0.1 0.1", "line 2: this is a box"),
                                    std::pair("0 0,1 0,1 0,5 0,1 0,5 0,3", "'0,1' is not a number"),
                                    std::pair("0 10 10 50 10 50 30", "not a fraction")}) {
    write_file(scratch / "a.txt", std::string("\n") + line);
    EXPECT_TRUE(refuses([&] { read_mask(scratch / "a.txt", {100, 100}); }, words));
  }
}

TEST(Masks, ReadAlikeInAnyEncoding) {
  const Scratch scratch;
  for (const auto& [type, ink] : {std::pair(CV_8U, cv::Scalar(255)), std::pair(CV_8U, cv::Scalar(1)),
                                  std::pair(CV_16U, cv::Scalar(1)), std::pair(CV_8UC3, cv::Scalar(0, 0, 128))}) {
    cv::Mat mask = cv::Mat::zeros(20, 30, type);
    mask.row(5) = ink;
    write_image(scratch / "a.png", mask);
    EXPECT_EQ(cv::countNonZero(read_mask(scratch / "a.png", {30, 20})), 30);
  }
  EXPECT_TRUE(refuses([&] { read_mask(scratch / "a.png", {20, 30}); }, "is 30 x 20"));
}

}  // namespace hairline

#include <future>
#include <opencv2/imgproc.hpp>

#include "core/testing.h"
#include "media/photo.h"
//
#include "hairline/hairline.h"

namespace hairline::inline v0 {
namespace {

/// Grain, and a dark line that wanders down it from x = 200.
cv::Mat3b cracked_picture() {
  cv::RNG random(1);
  cv::Mat1b grey(320, 400);
  random.fill(grey, cv::RNG::NORMAL, 150, 10);
  for (cv::Point at(200, 0), next; at.y < grey.rows; at = next) {
    next = at + cv::Point(random.uniform(-4, 5), 6);
    cv::line(grey, at, next, 50, 2);
  }
  cv::GaussianBlur(grey, grey, {}, 0.8);
  cv::Mat3b colour;
  cv::cvtColor(grey, colour, cv::COLOR_GRAY2BGR);
  return colour;
}

TEST(Api, AMatAndRawPixelsGiveTheSameFromSeveralThreads) {
  const cv::Mat3b part = cracked_picture()(cv::Rect(20, 0, 352, 320));
  const Detector detector;
  const std::vector<Crack> cracks = detector.detect(part);
  ASSERT_EQ(cracks.size(), 1);
  EXPECT_NEAR(cracks[0].branches[0][0].x, 180, 40);
  EXPECT_GT(cracks[0].length_px, 300);

  cv::Mat rgba;
  cv::cvtColor(part, rgba, cv::COLOR_BGR2RGBA);
  std::vector<std::future<std::vector<Crack>>> calls(6);
  for (auto& call : calls) {
    call = std::async(std::launch::async, [&] { return detector.detect({rgba.data, 352, 320, Layout::kRgba}); });
  }
  for (auto& call : calls) EXPECT_EQ(call.get().at(0).length_px, cracks[0].length_px);
}

TEST(Api, WrongArgumentsAreRefused) {
  const Detector detector({{"size", 416}});
  const cv::Mat3b picture = cracked_picture();
  EXPECT_THROW(std::ignore = detector.detect(cv::Mat()), std::invalid_argument);
  EXPECT_THROW(std::ignore = detector.detect(cv::Mat3f(8, 8)), std::invalid_argument);
  EXPECT_THROW(std::ignore = detector.detect({picture.data, 400, 320, Layout::kBgr, 400}), std::invalid_argument);
  EXPECT_THROW(Detector({{"sise", 416}}), std::invalid_argument);
  EXPECT_THROW(inspect({}, "out"), std::invalid_argument);
}

TEST(Api, InspectionsRunSideBySideAndOneCanBeCancelled) {
  const Scratch scratch;
  write_image(scratch / "photos/a.png", cracked_picture());
  const auto start = [&](const char* output, bool go_on) {
    return std::async(std::launch::async, [=, &scratch] {
      return inspect({scratch / "photos"}, scratch / output, {{"gsd", "0.5mm"}},
                     [=](std::string_view, size_t, size_t) { return go_on; });
    });
  };
  auto first = start("first", true);
  auto second = start("second", true);
  EXPECT_THROW(start("third", false).get(), Cancelled);
  const Row crack = first.get().cracks.at(0);
  EXPECT_EQ(second.get().cracks.at(0).cells, crack.cells);
  EXPECT_NEAR(*crack.number("length_mm"), *crack.number("length_px") / 2, 0.1);
  EXPECT_EQ(crack.text("photo"), "a.png");
  EXPECT_EQ(crack.number("latitude"), std::nullopt);
  EXPECT_THROW(std::ignore = crack.number("lenght_mm"), std::invalid_argument);
}

TEST(Api, TheCallersOpenCvSettingsAreLeftAlone) {
  cv::ipp::setUseIPP(true);
  const auto before = std::pair(cv::ipp::useIPP(), cv::getNumThreads());
  std::ignore = Detector().detect(cracked_picture());
  EXPECT_EQ(std::pair(cv::ipp::useIPP(), cv::getNumThreads()), before);
}

}  // namespace
}  // namespace hairline::inline v0

#include <opencv2/imgproc.hpp>

#include "core/testing.h"
#include "imaging/trace.h"
#include "measure/dimensions.h"
#include "measure/grade.h"
#include "measure/quality.h"
#include "synth/shot.h"

namespace hairline {
namespace {

const Camera& camera() {
  static const Camera camera = Camera::ideal({1200, 900}, 1000);
  return camera;
}

/// A photo at one millimetre a pixel.
Shot photograph(const WallCrack& crack, const Optics& optics = {}) {
  Random random{3};
  Wall wall = make_wall({1200, 900}, 1, random);
  wall.cracks = {crack};
  wall.raggedness = 0;
  return shoot(wall, camera(), aim_at({camera().centre.x, camera().centre.y, 0}, 1000), optics, random);
}

Stroke line(cv::Point2f from, cv::Point2f to, float first_width, float last_width) {
  Stroke stroke;
  for (int i = 0; i <= 100; ++i) {
    stroke.points.push_back(from + (to - from) * (i / 100.));
    stroke.widths.push_back(std::lerp(first_width, last_width, static_cast<float>(i) / 100));
    stroke.opacities.push_back(0.95F);
  }
  return stroke;
}

Dimensions measure(const Shot& shot) {
  return dimensions_of(lay_on_surface(measure_cracks(shot.photo, trace(shot.mask, 1), true).at(0), pixel_surface()));
}

Grade grade_of(double width, double uncertainty, const std::string& standard, std::optional<double> spacing = {}) {
  return grade({.width = width, .uncertainty = uncertainty, .spacing = spacing}, load_standards(standard));
}

}  // namespace

TEST(Width, IsRightFromHalfAPixelToAHundred) {
  for (const float width : {0.5F, 1.F, 2.F, 4.F, 10.F, 30.F, 100.F}) {
    const Dimensions found = measure(photograph({line({150, 700}, {1050, 200}, width, width)}));
    EXPECT_NEAR(found.width.value(), width, std::max(0.25, 0.1 * width));
    EXPECT_NEAR(found.length, 1030, 50);
    EXPECT_NEAR(found.orientation_deg, 29, 2);
  }
}

TEST(Width, IsRightInAPhotoDevelopedFlat) {
  for (const float width : {0.5F, 1.F, 2.F, 3.F, 5.F, 10.F, 30.F}) {
    const Dimensions found = measure(photograph({line({150, 700}, {1050, 200}, width, width)}, {.finished = false}));
    EXPECT_NEAR(found.width.value(), width, std::max(0.15, 0.1 * width));
  }
}

TEST(Width, ItsIntervalCoversAFlatPhotoThatShowsTooLittleToTell) {
  for (const float width : {1.F, 2.F, 3.F}) {
    const WallCrack stub = {line({600, 450}, {625, 440}, width, width)};
    const Dimensions found = measure(photograph(stub, {.finished = false}));
    EXPECT_EQ(found.widest.development.flatness, 0);
    EXPECT_NEAR(found.width_max.value(), width, found.uncertainty);
  }
}

TEST(Width, ComesFromThePhotoWhateverTheBrush) {
  for (const auto& [width, brush] : {std::pair(2.F, 15), std::pair(40.F, 1)}) {
    Shot shot = photograph({line({150, 700}, {1050, 200}, width, width)});
    cv::line(shot.mask = 0, {150, 700}, {1050, 200}, 255, brush);
    EXPECT_NEAR(measure(shot).width.value(), width, std::max(0.25, 0.1 * width));
  }
}

TEST(Width, ATaperedCrackIsGradedAtItsWideEnd) {
  const Dimensions found = measure(photograph({line({100, 450}, {1100, 400}, 1, 15)}));
  EXPECT_NEAR(found.width.value(), 8, 0.8);
  EXPECT_NEAR(found.width_max.value(), 14.5, 1.5);
  EXPECT_GT(found.widest.pixel.x, 950);
}

TEST(Width, ThinBranchesDoNotHideAWideTrunk) {
  WallCrack crack = {line({100, 450}, {1100, 450}, 14, 14)};
  for (int i = 0; i < 8; ++i)
    crack.push_back(line(cv::Point(200 + 110 * i, 450), cv::Point(260 + 110 * i, i % 2 * 800 + 50), 1, 1));
  const Dimensions found = measure(photograph(crack));
  EXPECT_LT(found.width.value(), 2);
  EXPECT_NEAR(found.width_max.value(), 14, 2);
}

TEST(Width, AChipDoesNotWidenAHairline) {
  const Dimensions found =
      measure(photograph({line({100, 450}, {1100, 450}, 1, 1), line({600, 450}, {610, 450}, 18, 18)}));
  EXPECT_LT(found.width_max.value(), 1.4);
}

TEST(Width, ACrackWithNoDarkOpeningGetsABound) {
  Shot shot{.photo = cv::Mat3b(200, 400, cv::Vec3b(150, 150, 150)), .mask = cv::Mat1b(200, 400, uchar{0})};
  shot.photo.rowRange(97, 103) = cv::Vec3b(240, 240, 240);
  shot.mask.rowRange(97, 103) = 255;
  const Dimensions found = measure(shot);
  EXPECT_FALSE(found.width);
  EXPECT_GE(found.width_max.value(), 6);
  EXPECT_TRUE(grade({.width = found.width_max.value(), .is_bound = true}, load_standards("")).uncertain);
}

TEST(Grade, FollowsEachStandardsLimits) {
  EXPECT_EQ(grade_of(0.30, 0, "aashto-rc").state, "1");
  EXPECT_EQ(grade_of(0.012 * 25.4, 0, "aashto-rc").state, "2");
  EXPECT_EQ(grade_of(0.05 * 25.4, 0, "aashto-rc").state, "2");
  EXPECT_EQ(grade_of(1.28, 0, "aashto-rc").state, "3");
  EXPECT_EQ(grade_of(0.18, 0, "aci-224r/de-icing").state, "within");
  EXPECT_EQ(grade_of(0.21, 0, "eurocode-2/prestressed").state, "over");
  EXPECT_TRUE(refuses([] { load_standards("aci-224r"); }, "aci-224r/de-icing"));
}

TEST(Grade, TakesTheWorseStateWhenInDoubt) {
  const Grade straddling = grade_of(0.28, 0.05, "aashto-rc");
  EXPECT_EQ(straddling.state, "2");
  EXPECT_TRUE(straddling.uncertain);
  const Grade both = grade_of(0.25, 0.01, "");
  EXPECT_EQ(both.states, (std::vector<std::string>{"1", "3"}));
  EXPECT_EQ(both.state, "3");
  EXPECT_FALSE(both.uncertain);
}

TEST(Grade, SaysWhetherWidthOrSpacingDecided) {
  EXPECT_EQ(grade_of(0.1, 0.01, "aashto-rc", 1000).state, "1");
  EXPECT_EQ(grade_of(0.1, 0.01, "aashto-rc", 500).reason, "spacing 500 mm: aashto-rc 2 (1 by width)");
  EXPECT_EQ(grade_of(0.1, 0.01, "aashto-rc", 200).state, "3");
  EXPECT_EQ(grade_of(2, 0.1, "aashto-rc", 500).reason, "width 2.00 +- 0.10 mm: aashto-rc 3");
  EXPECT_EQ(grade_of(0.1, 0.01, "aci-224r/dry", 100).state, "within");
}

TEST(Quality, SharpnessAndEntropyFollowThePaper) {
  cv::Mat3b stripes(400, 400, cv::Vec3b());
  for (int x = 0; x < 400; x += 2) stripes.col(x) = cv::Vec3b(100, 100, 100);
  const Quality quality = assess_quality(stripes);
  EXPECT_NEAR(quality.sharpness, 100 * (2 + 4 / std::numbers::sqrt2), 3);
  EXPECT_NEAR(quality.entropy, 1, 1e-9);
  EXPECT_EQ(fails_paper_rule(
                {{.sharpness = 1, .entropy = 7}, {.sharpness = 1, .entropy = 4}, {.sharpness = 9, .entropy = 7}}),
            (std::vector{true, false, false}));
}

TEST(Quality, FlagsBlurShakeAndExposureWithoutAFlightToCompareWith) {
  const WallCrack crack = {line({150, 700}, {1050, 200}, 2, 2)};
  const cv::Mat3b good = photograph(crack).photo;
  cv::Mat3b shaken;
  cv::blur(good, shaken, {15, 1});
  EXPECT_TRUE(quality_faults(assess_quality(good)).empty());
  for (const cv::Mat3b& poor :
       {photograph(crack, {.blur_px = 3}).photo, shaken, cv::Mat3b(good / 8), cv::Mat3b(good * 2)}) {
    EXPECT_FALSE(quality_faults(assess_quality(poor)).empty());
  }
  EXPECT_GT(min_width_px(assess_quality(shaken)), 1.25 * kMinWidthPx);
}

}  // namespace hairline

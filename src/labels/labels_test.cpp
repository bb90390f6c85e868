#include <algorithm>
#include <opencv2/core.hpp>
#include <span>

#include "core/boxes.h"
#include "core/files.h"
#include "core/random.h"
#include "core/testing.h"
#include "labels/chain.h"
#include "labels/find_labels.h"
#include "labels/masks.h"
#include "labels/outlines.h"
#include "labels/run_lengths.h"
#include "labels/split.h"
#include "labels/write_set.h"
#include "media/photo.h"

namespace hairline {
namespace {

const cv::Size kSize(200, 100);

LabelledSet read_yolo_set(const Scratch& scratch, const std::string& text) {
  write_image(scratch / "images/a.png", cv::Mat1b(kSize, 128));
  write_file(scratch / "labels/a.txt", text);
  return read_labelled_set(scratch / "");
}

cv::Mat1b speckles(Random& random, cv::Size size) {
  const float share = random.uniform(0.05F, 0.9F);
  cv::Mat1b mask(size);
  for (uchar& pixel : mask) pixel = random.chance(share) ? 255 : 0;
  return mask;
}

LabelledSet random_set(const Scratch& scratch, uint64_t seed, bool boxes) {
  Random random{seed};
  LabelledSet set{.classes = {"spall", "crack", "<b> & \"rust\": #1", "трещина", "unused"}};
  for (int i = 0; i < 6; ++i) {
    const std::string name = std::format("{}/{} 100% é.{}", i % 2, i / 2, i < 3 ? "png" : "jpg");
    LabelledPhoto photo{.photo = scratch / "in" / name, .side = "train", .name = name};
    photo.frame = {random.integer(40, 900), random.integer(40, 900)};
    write_image(photo.photo, cv::Mat1b(photo.frame, 99));
    const auto point = [&] {
      return cv::Point2f(random.uniform(0, static_cast<float>(photo.frame.width - 3)),
                         random.uniform(0, static_cast<float>(photo.frame.height - 3)));
    };
    for (int count = i; count > 0; --count) {
      const cv::Rect2f box(point(), point());
      const Outline outline = boxes ? corners(box + cv::Size2f(2, 2)) : Outline{point(), point(), point(), point()};
      photo.marks.push_back({.label = random.integer(0, 3), .is_box = boxes, .parts = {outline}});
    }
    set.photos.push_back(photo);
  }
  std::ranges::sort(set.photos, {}, &LabelledPhoto::name);
  return set;
}

void expect_same_marks(const LabelledPhoto& written, const LabelledPhoto& read, double tolerance) {
  const std::vector<Shape> shapes = read_shapes(read, written.frame);
  ASSERT_EQ(shapes.size(), written.marks.size());
  for (size_t i = 0; i < shapes.size(); ++i) {
    EXPECT_EQ(shapes[i].label, written.marks[i].label);
    EXPECT_LE(cv::norm(shapes[i].outline, written.marks[i].parts[0], cv::NORM_INF), tolerance);
  }
}

}  // namespace

TEST(Polygons, FillTheirAreaEvenWhenThinnerThanAPixel) {
  const Scratch scratch;
  const LabelledSet set = read_yolo_set(
      scratch,
      "\xEF\xBB\xBF"
      "0 0.1 0.1 0.5 0.1 0.5 0.3 0.1 0.3\r\n\r\n0 0.1 0.8 0.9 0.8 0.9 0.801\r\n0 0.1 0.955 0.5 0.955 0.9 0.955");
  const cv::Mat1b mask = read_mask(set.photos[0], kSize);
  EXPECT_EQ(cv::countNonZero(mask.rowRange(0, 50)), 80 * 20);
  EXPECT_GE(cv::countNonZero(mask.rowRange(50, 90)), 160);
  EXPECT_EQ(cv::countNonZero(mask.rowRange(90, 100)), 160);
  EXPECT_EQ(read_shapes(set.photos[0], kSize).size(), 3);
  EXPECT_EQ(set.classes, std::vector<std::string>{"crack"});
  EXPECT_TRUE(set.has_outlines);
}

TEST(Polygons, BadLinesAreNamed) {
  const Scratch scratch;
  for (const auto& [line, words] : {std::pair("0 0.5 0.5 0.1 0.1 0.9", "a.txt, line 2: expected"),
                                    std::pair("0 0,1 0,1 0,5 0,1 0,5 0,3", "'0,1' is not a number"),
                                    std::pair("crack 0.5 0.5 0.1 0.1", "'crack' is not a class number"),
                                    std::pair("0 10 10 50 10 50 30", "not a fraction")}) {
    EXPECT_TRUE(refuses([&] { read_yolo_set(scratch, std::string("\n") + line); }, words));
  }
}

TEST(Shapes, AreClippedAndNeverEmpty) {
  const Scratch scratch;
  const LabelledSet set = read_yolo_set(scratch, "0 0 0.5 0.2 0.2\n0 0.5 0.5 0 0.2\n0 1.3 0.5 0.1 0.1");
  const std::vector<Shape> shapes = read_shapes(set.photos[0], kSize);
  ASSERT_EQ(shapes.size(), 1);
  EXPECT_GT(iou(enclosing(shapes[0].outline), {0, 40, 20, 20}), 0.999);
  EXPECT_FALSE(set.has_outlines);
  EXPECT_TRUE(refuses([&] { read_mask(set.photos[0], kSize); }, "line 1: this is a box"));
}

TEST(Sets, AreReadOneSideAtATime) {
  const Scratch scratch;
  for (const std::string side : {"train", "val"}) {
    write_image(scratch / "images" / side / "a.png", cv::Mat1b(kSize, 128));
    write_file(scratch / "labels" / side / "a.txt", side == "val" ? "1 0.5 0.5 0.1 0.1" : "0 0.5 0.5 0.1 0.1");
  }
  write_file(scratch / "data.yaml", "names: [crack, spall]");
  EXPECT_TRUE(refuses([&] { read_labelled_set(scratch / ""); }, "several sides"));
  for (const char* half : {"images/val", "labels/val"}) {
    const LabelledSet set = read_labelled_set(scratch / half);
    ASSERT_EQ(set.photos.size(), 1);
    EXPECT_EQ(set.photos[0].photo, scratch / "images/val/a.png");
    EXPECT_EQ(set.classes.at(set.photos[0].marks.at(0).label), "spall");
  }
}

TEST(Masks, ReadAlikeInAnyEncoding) {
  const Scratch scratch;
  for (const auto& [type, ink] :
       {std::pair(CV_8U, cv::Scalar(255)), std::pair(CV_8U, cv::Scalar(1)), std::pair(CV_16U, cv::Scalar(1)),
        std::pair(CV_8UC3, cv::Scalar(0, 0, 128)), std::pair(CV_8UC4, cv::Scalar(0, 0, 0, 255))}) {
    cv::Mat mask = cv::Mat::zeros(20, 30, type);
    mask.row(5) = ink;
    write_image(scratch / "a.png", mask);
    EXPECT_EQ(cv::countNonZero(read_mask(scratch / "a.png", {30, 20})), 30);
  }
  EXPECT_TRUE(refuses([&] { read_mask(scratch / "a.png", {20, 30}); }, "is 30 x 20"));
}

TEST(Masks, OfSeveralClassesNeedTheirNames) {
  const Scratch scratch;
  cv::Mat1b numbers(20, 30, uchar{0});
  numbers.row(5) = 1;
  numbers.row(9) = 2;
  cv::Mat3b colours(20, 30, cv::Vec3b());
  colours.row(5) = cv::Vec3b(0, 0, 128);
  colours.row(9) = cv::Vec3b(0, 128, 0);
  for (const cv::Mat& mask : {cv::Mat(numbers), cv::Mat(colours)}) {
    write_image(scratch / "a.png", mask);
    EXPECT_TRUE(refuses([&] { read_mask(scratch / "a.png", {30, 20}); }, "several classes"));
    EXPECT_EQ(cv::norm(read_class_mask(scratch / "a.png", 2), numbers), 0);
  }
}

TEST(Masks, TheVoidIsNoObject) {
  const Scratch scratch;
  cv::Mat3b colours(20, 30, cv::Vec3b());
  colours.rowRange(4, 7) = cv::Vec3b(192, 224, 224);
  colours.row(5) = cv::Vec3b(0, 0, 128);
  write_image(scratch / "a.png", colours);
  EXPECT_EQ(cv::countNonZero(read_mask(scratch / "a.png", {30, 20})), 30);
  cv::Mat1b numbers(20, 30, uchar{0});
  numbers.rowRange(4, 7) = 255;
  numbers.row(5) = 1;
  write_image(scratch / "a.png", numbers);
  EXPECT_EQ(cv::sum(read_class_mask(scratch / "a.png", 2))[0], 30);
  EXPECT_TRUE(refuses([&] { read_mask(scratch / "a.png", {30, 20}); }, "both 255 and small numbers"));
}

TEST(RunLengths, GiveAnyMaskBackExactly) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Random random{seed};
    const cv::Size size(random.integer(1, 30), random.integer(1, 30));
    const cv::Rect part(cv::Point(random.integer(0, size.width), random.integer(0, size.height)),
                        cv::Point(random.integer(0, size.width), random.integer(0, size.height)));
    cv::Mat1b mask(size, 0);
    if (!part.empty()) speckles(random, part.size()).copyTo(mask(part));
    std::vector<int64_t> counts = {0};
    for (const uchar pixel : cv::Mat1b(mask.t())) {
      if ((pixel > 0) != (counts.size() % 2 == 0)) counts.push_back(0);
      ++counts.back();
    }
    // The count of values, then their bits and those of four kinds of length, each less one; then a run for each pixel.
    std::string bits = std::format("{:032b}00111{:016b}", 4 * size.area(), 0x1111);
    for (const uchar pixel : mask) bits += std::format("10011{:08b}", pixel);
    std::vector<uchar> packed(bits.size() / 8 + 1);
    for (size_t i = 0; i < bits.size(); ++i) packed[i / 8] |= static_cast<unsigned>(bits[i] - '0') << (7 - i % 8);
    for (const std::vector<Outline>& parts : {trace_coco_runs(counts, size), trace_brush(packed, size)}) {
      cv::Mat1b again(size, 0);
      fill(again, parts, 255);
      ASSERT_EQ(cv::norm(mask, again), 0) << "seed " << seed;
    }
  }
}

TEST(RunLengths, CostWhatTheObjectDoesNotThePhoto) {
  const cv::Size size(30'000, 30'000);
  EXPECT_EQ(enclosing(trace_coco_runs({60'005, 3, size.area() - 60'008}, size).at(0)), cv::Rect2f(2, 5, 1, 3));
  EXPECT_TRUE(refuses([&] { trace_coco_runs({0, size.area()}, size); }, "limit of 250 megapixels"));
}

TEST(Outlines, GiveAnyMaskBackExactly) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Random random{seed};
    const cv::Mat1b mask = speckles(random, {random.integer(1, 30), random.integer(1, 30)});
    cv::Mat1b again(mask.size(), 0);
    fill(again, trace_outlines(mask), 255);
    ASSERT_EQ(cv::norm(mask, again), 0) << "seed " << seed;
  }
}

TEST(RoundTrips, KeepClassesAndCoordinatesInEachFormat) {
  using enum LabelFormat;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Scratch scratch;
    const bool boxes = seed % 2 == 0;
    const LabelledSet set = random_set(scratch, seed, boxes);
    for (const LabelFormat format : {kVoc, kYolo, kCoco, kLabelMe, kLabelStudio}) {
      if (format == kVoc && !boxes) continue;
      SCOPED_TRACE(std::format("{}, seed {}", name_of(format), seed));
      write_labelled_set(set, format, scratch / name_of(format), no_progress);
      EXPECT_EQ(find_labels(scratch / name_of(format)).format, format);
      const LabelledSet read = read_labelled_set(scratch / name_of(format) / "train");
      EXPECT_EQ(read.classes, set.classes);
      EXPECT_EQ(read.has_outlines, !boxes);
      ASSERT_EQ(read.photos.size(), set.photos.size());
      for (size_t i = 0; i < set.photos.size(); ++i) {
        EXPECT_EQ(read.photos[i].name, set.photos[i].name);
        expect_same_marks(set.photos[i], read.photos[i], format == kVoc ? 0.5 : 0.002);
      }
    }
  }
}

TEST(RoundTrips, KeepEveryPixelOfMasksThroughEachFormatOfOutlines) {
  using enum LabelFormat;
  for (const LabelFormat format : {kYolo, kCoco, kLabelMe, kLabelStudio, kMasks}) {
    const Scratch scratch;
    Random random{static_cast<uint64_t>(format)};
    const cv::Size size(53, 41);
    const cv::Mat1b classes = (speckles(random, size) & 1) + (speckles(random, size) & 1);
    write_image(scratch / "a.png", cv::Mat1b(size, 99));
    const LabelledPhoto photo{
        .photo = scratch / "a.png", .marks = trace_class_mask(classes), .frame = size, .name = "a.png"};
    write_labelled_set({{"crack", "spall"}, {photo}}, format, scratch / "out", no_progress);
    cv::Mat1b again(size, 0);
    for (const Mark& mark : read_marks(read_labelled_set(scratch / "out").photos.at(0), size))
      fill(again, mark.parts, mark.label + 1);
    EXPECT_EQ(cv::norm(classes, again), 0) << name_of(format);
  }
}

TEST(Chains, CoverTheCrackWithSmallBoxes) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Random random{seed};
    Outline line;
    for (int i = 0; i < 4; ++i) line.emplace_back(random.uniform(5, 395), random.uniform(5, 395));
    const Mark crack{.parts = {stroke(line, random.uniform(1, 8))}};
    cv::Mat1b left(400, 400, uchar{0});
    fill(left, crack.parts, 255);
    const int longest = random.integer(16, 80);
    for (const cv::Rect2f box : chain_of_boxes(crack, longest)) {
      EXPECT_LE(std::max(box.width, box.height), longest + 0.001);
      const cv::Rect pixels(cv::Point(cvFloor(box.x), cvFloor(box.y)),
                            cv::Point(cvCeil(box.br().x), cvCeil(box.br().y)));
      left(pixels) = 0;
    }
    EXPECT_EQ(cv::countNonZero(left), 0) << "seed " << seed;
  }
  EXPECT_EQ(chain_of_boxes({.parts = {stroke({{10, 10}, {310, 290}}, 4)}}, 64).size(), 5);
}

TEST(Splits, KeepGroupsWholeAndShareOutRareClasses) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Random random{seed};
    LabelledSet set{.classes = {"common", "rare"}};
    std::vector<std::vector<size_t>> groups(200);
    for (size_t i = 0; i < groups.size(); ++i) {
      for (int copies = i < 10 ? 1 : random.integer(1, 4); copies > 0; --copies) {
        groups[i].push_back(set.photos.size());
        set.photos.push_back({.marks = {{.label = i < 10 ? 1 : 0}}});
      }
    }
    assign_sides(set, groups, {0.7, 0.2, 0.1}, seed);
    for (const auto& group : groups) {
      for (const size_t member : group) EXPECT_EQ(set.photos[member].side, set.photos[group[0]].side);
    }
    for (const auto& [side, share] : {std::pair("train", 0.7), std::pair("valid", 0.2), std::pair("test", 0.1)}) {
      const auto count = [&](size_t first) {
        return static_cast<double>(
            std::ranges::count(std::span(set.photos).first(first), std::string(side), &LabelledPhoto::side));
      };
      EXPECT_NEAR(count(set.photos.size()), share * static_cast<double>(set.photos.size()), 2);
      EXPECT_EQ(count(10), 10 * share);
    }
  }
}

}  // namespace hairline

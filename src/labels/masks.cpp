#include "labels/masks.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/files.h"
#include "core/text.h"

namespace hairline {
namespace {

constexpr int kShift = 4;

bool is_polygon_file(const fs::path& file) { return lower_case(file.extension().string()) == ".txt"; }

/// In pixels times 2^kShift.
std::vector<std::vector<cv::Point>> read_polygons(const fs::path& file, cv::Size size) {
  const std::string text = read_file(file);
  if (text.find('\0') != std::string::npos) throw Error("{} is not plain text; save it as UTF-8", file);
  std::vector<std::vector<cv::Point>> polygons;
  for (const std::string_view line : split(trim(text), "\r\n")) {
    const auto words = split(line, " \t");
    if (words.empty() || words[0].starts_with('#')) continue;
    const auto fail = [&](std::string_view problem) {
      return Error("{}, line {}: {}", file, 1 + std::count(text.begin(), text.begin() + (&line[0] - text.data()), '\n'),
                   problem);
    };
    const auto coordinate = [&](std::string_view word, int extent) {
      const auto value = parse_number(word);
      if (!value) throw fail(std::format("'{}' is not a number like 0.25", word.substr(0, 40)));
      if (*value < -0.5 || *value > 1.5) throw fail(std::format("{} is not a fraction of the photo's size", word));
      return cvRound((*value * extent - 0.5) * (1 << kShift));
    };
    if (!parse_number(words[0])) throw fail(std::format("'{}' is not a class number", words[0].substr(0, 40)));
    if (words.size() == 5) throw fail("this is a box; outlines are needed, as 'class x1 y1 x2 y2 x3 y3 ...'");
    if (words.size() < 7 || words.size() % 2 == 0) throw fail("expected a class and three or more x y pairs");
    std::vector<cv::Point>& polygon = polygons.emplace_back();
    for (size_t i = 1; i < words.size(); i += 2) {
      polygon.emplace_back(coordinate(words[i], size.width), coordinate(words[i + 1], size.height));
    }
  }
  return polygons;
}

cv::Mat1b threshold_image(const fs::path& file, cv::Size size) {
  std::string bytes = read_file(file);
  const cv::Mat image = bytes.empty() ? cv::Mat()
                                      : cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()),
                                                     cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH);
  if (image.empty()) throw Error("the mask {} is damaged or not an image", file);
  if (image.size() != size) {
    throw Error("the mask {} is {} x {}, but its upright photo is {} x {}", file, image.cols, image.rows, size.width,
                size.height);
  }
  std::vector<cv::Mat> planes;
  cv::split(image, planes);
  for (size_t i = 1; i < planes.size(); ++i) planes[0] = cv::max(planes[0], planes[i]);
  double highest = 0;
  cv::minMaxIdx(planes[0], nullptr, &highest);
  cv::Mat1b mask = planes[0] > highest / 2;
  if (cv::countNonZero(mask) > 0.75 * size.area()) {
    throw Error("the mask {} is mostly light; cracks must be light on black", file);
  }
  return mask;
}

}  // namespace

cv::Mat1b read_mask(const fs::path& file, cv::Size size) {
  if (!is_polygon_file(file)) return threshold_image(file, size);
  cv::Mat1b mask(size, 0);
  // One at a time, since overlaps within a call cancel. The outline is drawn too, so thin polygons survive.
  for (const auto& polygon : read_polygons(file, size)) cv::fillPoly(mask, polygon, 255, cv::LINE_8, kShift);
  return mask;
}

std::vector<std::vector<cv::Point2f>> read_outlines(const fs::path& file, cv::Size size) {
  std::vector<std::vector<cv::Point>> outlines;
  if (is_polygon_file(file)) {
    outlines = read_polygons(file, size);
  } else {
    cv::findContours(threshold_image(file, size), outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  }
  std::vector<std::vector<cv::Point2f>> clipped;
  const cv::Point2f corner(size);
  for (const std::vector<cv::Point>& outline : outlines) {
    std::vector<cv::Point2f> points;
    for (const cv::Point2f point : outline) {
      const cv::Point2f at = point / (is_polygon_file(file) ? float{1 << kShift} : 1.F) + cv::Point2f(0.5F, 0.5F);
      points.emplace_back(std::clamp(at.x, 0.F, corner.x), std::clamp(at.y, 0.F, corner.y));
    }
    if (cv::contourArea(points) > 0) clipped.push_back(points);
  }
  return clipped;
}

}  // namespace hairline

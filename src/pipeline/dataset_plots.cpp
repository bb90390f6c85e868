#include "pipeline/dataset_plots.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/boxes.h"
#include "imaging/plot.h"
#include "labels/outlines.h"
#include "pipeline/dataset.h"

namespace hairline {
namespace {

template <class T>
std::vector<T> evenly(const std::vector<T>& all, size_t most) {
  std::vector<T> some;
  const size_t count = std::min(most, all.size());
  some.reserve(count);
  for (size_t i = 0; i < count; ++i) some.push_back(all[i * all.size() / count]);
  return some;
}

/// The largest bars, with the rest added up.
std::vector<Bar> largest(std::vector<Bar> bars) {
  constexpr size_t kMost = 14;
  std::ranges::stable_sort(bars, std::greater(), &Bar::value);
  if (bars.size() <= kMost) return bars;
  Bar rest{std::format("{} others", bars.size() - kMost + 1), 0};
  for (; bars.size() >= kMost; bars.pop_back()) rest.value += bars.back().value;
  bars.push_back(rest);
  return bars;
}

/// Counts by powers of two, from the lowest that occurs to the highest.
std::vector<Bar> histogram(const std::vector<double>& values) {
  std::map<int, double> counts;
  for (const double value : values) ++counts[value < 1 ? -1 : std::ilogb(value)];
  std::vector<Bar> bars;
  if (counts.empty()) return bars;
  for (int power = counts.begin()->first; power <= counts.rbegin()->first; ++power) {
    const auto low = static_cast<int64_t>(std::ldexp(1, power));
    bars.push_back({low < 2 ? std::to_string(low) : std::format("{} to {}", low, 2 * low - 1), counts[power]});
  }
  return bars;
}

}  // namespace

std::string plot_dataset(const LabelledSet& set) {
  constexpr size_t kMostDots = 3000;
  std::vector<Bar> classes;
  classes.reserve(set.classes.size());
  for (const std::string& name : set.classes) classes.push_back({name, 0});
  std::map<std::pair<int, int>, double> frames;
  std::vector<double> counts;
  std::vector<double> lengths;
  std::vector<cv::Point2d> sizes;
  std::vector<cv::Point2d> places;
  for (const LabelledPhoto& photo : set.photos) {
    ++frames[{photo.frame.width, photo.frame.height}];
    counts.push_back(static_cast<double>(photo.marks.size()));
    for (const Mark& mark : photo.marks) {
      const cv::Rect2f box = bounds(mark);
      const cv::Size2d frame = photo.frame;
      ++classes[mark.label].value;
      lengths.push_back(std::max(box.width, box.height));
      sizes.emplace_back(std::min(1., box.width / frame.width), std::min(1., box.height / frame.height));
      places.emplace_back(centre(box).x / frame.width, 1 - centre(box).y / frame.height);
    }
  }
  std::vector<Bar> photo_sizes;
  photo_sizes.reserve(frames.size());
  for (const auto& [frame, count] : frames)
    photo_sizes.push_back({std::format("{} x {}", frame.first, frame.second), count});
  const auto dots = [](const std::vector<cv::Point2d>& points) {
    return std::vector<Series>{{.points = evenly(points, kMostDots), .dot_radius = points.size() > 300 ? 1.2F : 2.5F}};
  };
  return plot_svg({{.title = "Objects by class", .bars = largest(classes)},
                   {.title = "Photos by number of objects", .bars = histogram(counts)},
                   {.title = "Photos by size, px", .bars = largest(photo_sizes)},
                   {.title = "Objects by longer side, px", .bars = histogram(lengths)},
                   {.title = "Size of boxes",
                    .x_label = "share of the photo's width",
                    .series = dots(sizes),
                    .y_label = "share of its height"},
                   {.title = "Centres of boxes",
                    .x_label = "from the left",
                    .series = dots(places),
                    .y_label = "from the bottom"}});
}

cv::Mat3b draw_samples(const LabelledSet& set) {
  constexpr int kCell = 400;
  constexpr int kColumns = 4;
  constexpr int kShift = 4;
  static const std::vector<cv::Scalar> colours = {{40, 30, 230}, {230, 120, 0}, {0, 170, 0},
                                                  {200, 0, 200}, {0, 170, 255}, {200, 200, 0}};
  std::vector<const LabelledPhoto*> all;
  for (const LabelledPhoto& photo : set.photos) {
    if (!photo.marks.empty()) all.push_back(&photo);
  }
  const std::vector<const LabelledPhoto*> shown = evenly(all, 3 * kColumns);
  const int count = std::max(1, static_cast<int>(shown.size()));
  cv::Mat3b sheet((count + kColumns - 1) / kColumns * kCell, std::min(count, kColumns) * kCell, cv::Vec3b::all(255));
  for (int i = 0; i < std::ssize(shown); ++i) {
    const LabelledPhoto& photo = *shown[i];
    const double scale = (kCell - 4.) / std::max(photo.frame.width, photo.frame.height);
    const cv::Size size(cvCeil(photo.frame.width * scale), cvCeil(photo.frame.height * scale));
    cv::Mat3b cell = sheet({cv::Point(i % kColumns, i / kColumns) * kCell, size});
    cell = cv::Vec3b::all(220);
    if (const cv::Mat3b pixels = read_labelled_photo(photo); !pixels.empty())
      cv::resize(pixels, cell, size, 0, 0, cv::INTER_AREA);
    for (const Mark& mark : photo.marks) {
      const cv::Scalar& colour = colours[mark.label % colours.size()];
      for (const Outline& part : mark.parts) {
        std::vector<cv::Point> points;
        for (const cv::Point2d point : part)
          points.emplace_back((point * scale - cv::Point2d(0.5, 0.5)) * (1 << kShift));
        cv::polylines(cell, points, true, colour, 1, cv::LINE_AA, kShift);
      }
      if (set.classes.size() == 1) continue;
      const std::string& name = set.classes[mark.label];
      const bool drawable =
          std::ranges::all_of(name, [](uchar c) { return c < 128; });  // The font has no other letters.
      const cv::Point corner = bounds(mark).tl() * scale;
      cv::putText(cell, drawable ? name : std::format("class {}", mark.label), {corner.x, std::max(12, corner.y - 3)},
                  cv::FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv::LINE_AA);
    }
  }
  return sheet;
}

}  // namespace hairline

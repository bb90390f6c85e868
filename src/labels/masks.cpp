#include "labels/masks.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/files.h"
#include "labels/outlines.h"
#include "media/photo.h"
#include "media/png.h"

namespace hairline {
namespace {

constexpr int kVoid = 255;  // What Pascal VOC and others paint where the class is in doubt, as along borders.
constexpr std::string_view kNameClasses = "list the classes in a classes.txt beside the folder of masks";

/// Painting programs leave the background transparent, and the ink may then be of any colour, even black.
cv::Mat without_alpha(const cv::Mat& image) {
  cv::Mat alpha;
  cv::Mat colours;
  cv::extractChannel(image, alpha, 3);
  cv::cvtColor(image, colours, cv::COLOR_BGRA2BGR);
  const cv::Mat clear = alpha <= cv::norm(alpha, cv::NORM_INF) / 2;
  colours.setTo(0, clear);
  return cv::countNonZero(clear) > 0 && cv::norm(colours, cv::NORM_INF) == 0 ? alpha : colours;
}

cv::Mat decode(std::string_view bytes) {
  if (bytes.empty() || bytes.size() > INT_MAX || is_overrun_png(bytes)) return {};
  try {
    if (bytes.starts_with("\xFF\xD8")) return decode_photo(bytes);  // Which refuses one that is cut short.
    const cv::Mat image = cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())},
                                       cv::IMREAD_UNCHANGED);
    return image.channels() == 4 ? without_alpha(image) : image;
  } catch (const cv::Exception&) {
    return {};
  } catch (const UnreadablePhoto&) {
    return {};
  }
}

cv::Mat decode_sound(std::string_view bytes, const fs::path& file) {
  cv::Mat image = decode(bytes);
  if (image.empty()) throw Error("the mask {} is damaged or not an image", file);
  return image;
}

cv::Mat brightest(const cv::Mat& image) {
  if (image.channels() == 1) return image;
  std::vector<cv::Mat> planes;
  cv::split(image, planes);
  for (size_t i = 1; i < planes.size(); ++i) planes[0] = cv::max(planes[0], planes[i]);
  return planes[0];
}

double highest(const cv::Mat& image) {
  double value = 0;
  cv::minMaxIdx(image, nullptr, &value);
  return value;
}

/// Pascal VOC's palette deals the bits of a number out to red, green and blue, from their top bits down. Returns -1 for
/// a colour that is not in it.
int palette_number(cv::Vec3b colour) {
  unsigned number = 0;
  for (unsigned bit = 0; bit < 24; ++bit) {
    number |= ((colour[static_cast<int>(2 - bit % 3)] >> (7 - bit / 3)) & 1U) << bit;
  }
  return number < 256 ? static_cast<int>(number) : -1;
}

/// The numbers of an image's colours in that palette, without the background's. Empty where one is not in it.
std::set<int> palette_numbers(const cv::Mat& image) {
  if (image.type() != CV_8UC3) return {};
  std::set<int> numbers;
  cv::Vec3b last;
  for (const cv::Vec3b& colour : cv::Mat3b(image)) {
    if (colour == last) continue;
    last = colour;
    if (*numbers.insert(palette_number(colour)).first < 0) return {};
  }
  numbers.erase(0);
  return numbers;
}

/// Whether an image holds class numbers up to `most` and the void, and nothing between.
bool has_numbers_and_void(const cv::Mat& levels, double most) {
  if (highest(levels) != kVoid) return false;
  const int numbered = cv::countNonZero(levels) - cv::countNonZero(levels == kVoid);
  return numbered > 0 && cv::countNonZero((levels > 0) & (levels <= most)) == numbered;
}

cv::Mat1b one_class(const fs::path& file, const cv::Mat& image) {
  constexpr double kMostClasses = 32;
  cv::Mat levels = brightest(image);
  std::set<int> colours = palette_numbers(image);
  if (colours.erase(kVoid) > 0) {
    const cv::Scalar void_colour(192, 224, 224);
    cv::Mat1b doubtful;
    cv::inRange(image, void_colour, void_colour, doubtful);
    levels.setTo(0, doubtful);
  }
  if (has_numbers_and_void(levels, kMostClasses))
    throw Error("the mask {} holds both 255 and small numbers, and either may be the cracks; keep one value", file);
  const double top = highest(levels);
  const cv::Mat1b mask = levels > top / 2;
  const bool numbered = top > 1 && top <= kMostClasses && cv::countNonZero(levels == top) < cv::countNonZero(levels);
  if (numbered || colours.size() > 1) throw Error("the mask {} holds several classes; {}", file, kNameClasses);
  if (cv::countNonZero(mask) > 0.75 * static_cast<double>(mask.total())) {
    throw Error("the mask {} is mostly light; cracks must be light on black", file);
  }
  return mask & 1;
}

cv::Mat1b several_classes(const fs::path& file, const cv::Mat& image, int classes) {
  cv::Mat levels = brightest(image);
  if (has_numbers_and_void(levels, classes)) levels.setTo(0, levels == kVoid);
  if (highest(levels) <= classes) return levels;
  if (image.type() != CV_8UC3) {
    throw Error("the mask {} holds the value {}, but {} classes are listed", file, highest(levels), classes);
  }
  cv::Mat1b numbers(image.size(), 0);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      if (levels.at<uchar>(y, x) == 0) continue;
      const int number = palette_number(image.at<cv::Vec3b>(y, x));
      if (number == kVoid) continue;
      if (number < 0 || number > classes) {
        throw Error("the mask {} has a colour at {}, {} that is no class's; save it as class numbers", file, x, y);
      }
      numbers(y, x) = number;
    }
  }
  return numbers;
}

}  // namespace

cv::Mat1b read_class_mask(const fs::path& file, int classes) {
  const cv::Mat image = decode_sound(read_file(file), file);
  return classes > 1 ? several_classes(file, image, std::min(classes, 255)) : one_class(file, image);
}

cv::Mat1b read_mask(const fs::path& file, cv::Size size) { return decode_mask(read_file(file), file, size); }

cv::Mat1b decode_mask(std::string_view bytes, const fs::path& file, cv::Size size) {
  const cv::Mat1b mask = one_class(file, decode_sound(bytes, file));
  require_mask_size(file, mask.size(), size);
  return mask > 0;
}

void require_mask_size(const fs::path& file, cv::Size mask, cv::Size photo) {
  if (mask == photo) return;
  throw Error("the mask {} is {} x {}, but its upright photo is {} x {}", file, mask.width, mask.height, photo.width,
              photo.height);
}

std::vector<Mark> trace_class_mask(const cv::Mat1b& classes) {
  std::vector<Mark> marks;
  for (int label = 0, count = static_cast<int>(highest(classes)); label < count; ++label) {
    for (Outline& outline : trace_outlines(classes == label + 1)) {
      std::string place = std::format("the part at {}, {}", outline[0].x, outline[0].y);
      marks.push_back({.label = label, .parts = {std::move(outline)}, .place = std::move(place)});
    }
  }
  return marks;
}

bool looks_like_mask(const fs::path& file) {
  const cv::Mat levels = decode_brightness(read_file(file));
  if (levels.empty()) return false;
  const double top = highest(levels);
  const auto share = [&](const cv::Mat& chosen) {
    return cv::countNonZero(chosen) / static_cast<double>(levels.total());
  };
  return share(levels == 0) > 0.5 && share((levels > 0.1 * top) & (levels < 0.45 * top)) < 0.03;
}

cv::Mat decode_brightness(std::string_view bytes) { return brightest(decode(bytes)); }

}  // namespace hairline

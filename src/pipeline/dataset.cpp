#include "pipeline/dataset.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "core/parallel.h"
#include "core/text.h"
#include "labels/outlines.h"
#include "labels/photo_header.h"
#include "media/photo.h"
#include "pipeline/survey_labels.h"

namespace hairline {
namespace {

/// Each class's new label, or -1 where it is not kept.
std::vector<int> choose_classes(std::vector<std::string>& classes, const std::vector<std::string>& wanted) {
  std::vector<int> labels(classes.size(), -1);
  std::vector<std::string> kept;
  for (const std::string& name : wanted.empty() ? classes : wanted) {
    const auto found =
        wanted.empty() ? classes.begin() + std::ssize(kept) : std::ranges::find(classes, lower_case(name), lower_case);
    if (found == classes.end()) throw UsageError("--classes: the set has no '{}'; {}", name, suggest(name, classes));
    if (labels[found - classes.begin()] >= 0) continue;
    labels[found - classes.begin()] = static_cast<int>(kept.size());
    kept.push_back(*found);
  }
  classes = kept;
  return labels;
}

/// What is odd about a mark that can still be used, or is dropped by clipping; empty where nothing is.
std::string oddity(const Mark& mark, cv::Size size) {
  if (std::ranges::all_of(mark.parts, is_flat)) return "it has no area, and is left out";
  if (const float outside = overhang(mark.parts, size); outside > 1) {
    if (clip_marks({mark}, size).empty()) return "it lies outside the photo, and is left out";
    return std::format("it reaches {:.0f} px outside the photo, and is clipped", outside);
  }
  return "";
}

bool is_thin(const Mark& mark) {
  double area = 0;
  double perimeter = 0;
  for (const Outline& part : mark.parts) {
    area += cv::contourArea(part);
    perimeter += cv::arcLength(part, true);
  }
  // A strip that is one pixel wide has an area of half its perimeter, less one.
  return area < 0.99 * std::max(1., perimeter / 2 - 1);
}

/// Replaces the marks of a photo of this `size` by those in its pixels, and notes what is odd about them.
void place_marks(LabelledPhoto& photo, cv::Size size, const std::vector<int>& labels, std::vector<Problem>& problems) {
  const auto note = [&](std::string_view place, std::string_view words) {
    problems.push_back(
        {photo.source, std::format("{}{}{}: {}", photo.source.string(), place.empty() ? "" : ", ", place, words)});
  };
  std::vector<Mark> marks = read_marks(photo, size);
  if (!marks.empty() && !photo.frame.empty() && photo.frame != kFractions && photo.frame != size) {
    note("", std::format("the labels are for {} x {}, and are fitted to {}, which is {} x {} upright",
                         photo.frame.width, photo.frame.height, photo.name, size.width, size.height));
  }
  for (Mark& mark : marks) mark.label = labels[mark.label];
  std::erase_if(marks, [](const Mark& mark) { return mark.label < 0; });
  if (photo.mask_classes == 0) {
    std::map<std::tuple<int, float, float, float, float>, const Mark*> seen;
    for (const Mark& mark : marks) {
      if (const std::string odd = oddity(mark, size); !odd.empty()) {
        note(mark.place, odd);
        continue;
      }
      if (is_thin(mark)) note(mark.place, "it is thinner than a pixel, and is drawn one pixel wide in masks");
      const cv::Rect2f box = bounds(mark);
      const Mark* first = seen.try_emplace({mark.label, box.x, box.y, box.width, box.height}, &mark).first->second;
      if (first != &mark && first->parts == mark.parts) note(mark.place, "it repeats " + first->place);
    }
  }
  photo.marks = clip_marks(std::move(marks), size);
  photo.frame = size;
  photo.mask_classes = 0;
}

}  // namespace

bool is_survey(const DatasetInput& input) { return !input.find.format && is_survey_folder(input.path); }

cv::Mat3b read_labelled_photo(const LabelledPhoto& photo) {
  if (!photo.holds_photo) return photo.photo.empty() ? cv::Mat3b() : read_photo(photo.photo);
  try {
    return decode_photo(read_embedded_photo(photo.source));
  } catch (const UnreadablePhoto& error) {
    throw Error("{}: the photo inside it: {}", photo.source, error.what());
  }
}

Dataset load_dataset(const DatasetInput& input, PhotoDepth depth, const Progress& progress) {
  if (is_survey(input)) throw Error("{} is a survey; make labels of it with 'hairline dataset convert'", input.path);
  Dataset data{find_labels(input.path, input.find)};
  const std::vector<int> labels = choose_classes(data.set.classes, input.classes);
  std::vector<LabelledPhoto> photos = std::exchange(data.set.photos, {});
  std::vector<std::vector<Problem>> problems(photos.size());
  std::vector<Likeness> likenesses(depth == PhotoDepth::kSize ? 0 : photos.size());
  parallel_for(photos.size(), "Reading photos", progress, [&](size_t i) {
    LabelledPhoto& photo = photos[i];
    const fs::path* suspect = photo.photo.empty() ? &photo.source : &photo.photo;
    try {
      cv::Size size = photo.frame;
      if (depth == PhotoDepth::kSize && !photo.photo.empty()) {
        size = read_photo_header(photo.photo).upright;
      } else if (const cv::Mat3b pixels = read_labelled_photo(photo); !pixels.empty()) {
        size = pixels.size();
        if (!likenesses.empty())
          likenesses[i] = find_likeness(pixels, fs::path(photo.name).filename(), depth == PhotoDepth::kFeatures);
      }
      suspect = &photo.source;
      place_marks(photo, size, labels, problems[i]);
    } catch (const Error& error) {
      problems[i] = {{*suspect, error.what(), true}};
    }
  });
  data.set.has_outlines = true;
  for (size_t i = 0; i < photos.size(); ++i) {
    data.problems.insert(data.problems.end(), problems[i].begin(), problems[i].end());
    if (std::ranges::any_of(problems[i], &Problem::fatal)) continue;
    if (std::ranges::any_of(photos[i].marks, &Mark::is_box)) data.set.has_outlines = false;
    data.set.photos.push_back(std::move(photos[i]));
    if (!likenesses.empty()) data.likenesses.push_back(std::move(likenesses[i]));
  }
  std::ranges::stable_sort(data.problems, {},
                           [](const Problem& problem) -> const std::string& { return problem.file.native(); });
  return data;
}

}  // namespace hairline

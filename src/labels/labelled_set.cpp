#include "labels/labelled_set.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <set>

#include "core/text.h"
#include "labels/find_labels.h"
#include "labels/masks.h"
#include "labels/outlines.h"
#include "labels/photo_header.h"
#include "media/orientation.h"

namespace hairline {
namespace {

/// Whether the sizes differ only by a scale, but for rounding.
bool is_resized(cv::Size from, cv::Size to) {
  const double slack = 1. / std::min({from.width, from.height, to.width, to.height});
  return std::abs(from.aspectRatio() / to.aspectRatio() - 1) <= std::min(0.02, slack);
}

/// What turns labels of size `frame` upright. Some tools show a photo as it is stored, whatever its rotation tag says.
Orientation drawn_as(const LabelledPhoto& photo, cv::Size frame, cv::Size upright) {
  const bool lies = !is_resized(frame, upright) && is_resized({frame.height, frame.width}, upright);
  const Orientation tagged(lies ? read_photo_header(photo.photo).orientation : 1);
  return tagged.transposed ? tagged : Orientation(1);
}

bool fit_in(const std::vector<Mark>& marks, cv::Size size) {
  return std::ranges::all_of(marks, [&](const Mark& mark) { return overhang(mark.parts, size) <= 1; });
}

cv::Mat1b read_upright_classes(const LabelledPhoto& photo, cv::Size upright) {
  cv::Mat1b classes = read_class_mask(photo.source, photo.mask_classes);
  if (const Orientation turn = drawn_as(photo, classes.size(), upright); turn.transposed) {
    cv::Mat3b coloured;
    cv::merge(std::vector<cv::Mat>(3, classes), coloured);
    cv::extractChannel(turn.upright(coloured), classes, 0);
  }
  require_mask_size(photo.source, classes.size(), upright);
  return classes;
}

}  // namespace

LabelledSet read_labelled_set(const fs::path& folder_or_file) {
  FoundLabels found = find_labels(folder_or_file);
  std::erase_if(found.problems, [](const Problem& problem) { return !problem.fatal; });
  if (found.problems.size() == 1) throw Error("{}", found.problems[0].message);
  if (!found.problems.empty()) {
    throw Error("{} ('hairline dataset check' names {} more)", found.problems[0].message, found.problems.size() - 1);
  }
  if (found.set.photos.empty()) throw Error("no photo in {} is labelled", folder_or_file);
  std::set<std::string> sides;
  for (const LabelledPhoto& photo : found.set.photos) {
    if (photo.holds_photo) {
      throw Error("{} holds its photo inside it; unpack the set with 'hairline dataset convert'", photo.source);
    }
    if (!photo.side.empty()) sides.insert(photo.side);
  }
  if (sides.size() > 1) {
    throw Error("{} holds several sides of a split ({}); give the folder of one", folder_or_file,
                join({sides.begin(), sides.end()}));
  }
  return std::move(found.set);
}

std::vector<Mark> read_marks(const LabelledPhoto& photo, cv::Size upright) {
  if (photo.mask_classes > 0) return trace_class_mask(read_upright_classes(photo, upright));
  std::vector<Mark> marks = photo.marks;
  if (marks.empty()) return marks;
  cv::Size frame = photo.frame.empty() ? upright : photo.frame;
  Orientation turn = frame == kFractions ? Orientation(1) : drawn_as(photo, frame, upright);
  if (turn.transposed && !fit_in(marks, frame) && fit_in(marks, turn.turned(frame))) {
    frame = turn.turned(frame);  // Drawn upright by a tool that records the stored size.
    turn = Orientation(1);
  }
  frame = turn.turned(frame);
  if (frame != kFractions && !is_resized(frame, upright)) {
    throw Error("{}: the labels are for a photo of {} x {}, but {} is {} x {}", photo.source, photo.frame.width,
                photo.frame.height, photo.photo, upright.width, upright.height);
  }
  const cv::Size2f from(frame);
  const cv::Size2f to(upright);
  for (Mark& mark : marks) {
    for (Outline& part : mark.parts) {
      for (cv::Point2f& point : part) {
        if (turn.transposed) std::swap(point.x, point.y);
        point.x = (turn.mirrored_x ? from.width - point.x : point.x) * (to.width / from.width);
        point.y = (turn.mirrored_y ? from.height - point.y : point.y) * (to.height / from.height);
      }
      if (!mark.is_box && is_flat(part)) part = stroke(part, 1);
    }
  }
  return marks;
}

std::vector<Mark> clip_marks(std::vector<Mark> marks, cv::Size upright) {
  for (Mark& mark : marks) {
    for (Outline& part : mark.parts) part = clip(std::move(part), upright);
    std::erase_if(mark.parts, is_flat);
  }
  std::erase_if(marks, [](const Mark& mark) { return mark.parts.empty(); });
  return marks;
}

std::vector<Shape> read_shapes(const LabelledPhoto& photo, cv::Size upright) {
  std::vector<Shape> shapes;
  for (const Mark& mark : clip_marks(read_marks(photo, upright), upright)) {
    shapes.push_back({mark.label, joined(mark.parts)});
  }
  return shapes;
}

cv::Mat1b read_mask(const LabelledPhoto& photo, cv::Size upright) {
  if (photo.mask_classes > 0) return read_upright_classes(photo, upright) > 0;
  cv::Mat1b mask(upright, 0);
  for (const Mark& mark : read_marks(photo, upright)) {
    if (mark.is_box) throw Error("{}, {}: this is a box; outlines are needed", photo.source, mark.place);
    fill(mask, mark.parts, 255);
  }
  return mask;
}

}  // namespace hairline

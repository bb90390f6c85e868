#include "survey/counterpart.h"

#include "core/statistics.h"
#include "survey/track.h"

namespace hairline {
namespace {

constexpr size_t kStretchPoints = 12;  // About 50 pixels.

/// The sheet's units in one of a crack's.
double sheet_units(const Sheets& sheets, const FiledCrack& crack, const FiledLine& line, size_t index) {
  if (crack.metric && crack.on_face && sheets.is_flat(line.photo)) return 1;
  return sheets.pixel_size(line.photo, line.pixels[index]) / line.pixel_size;
}

/// For each point of each line, the length from the line's start, in the crack's unit. A line's `pixel_size` is that
/// across it, which in an oblique view is not the size along it. So lengths are taken on the sheet, and then made to
/// add up to the crack's own.
std::vector<std::vector<double>> lengths_along(const Sheets& sheets, const FiledCrack& crack) {
  std::vector<std::vector<double>> lines;
  double total = 0;
  for (const FiledLine& line : crack.lines) {
    std::vector<double>& along = lines.emplace_back(1, 0.);
    for (size_t i = 1; i < line.pixels.size(); ++i) {
      const auto from = sheets.place_of(line.photo, line.pixels[i - 1]);
      const auto to = sheets.place_of(line.photo, line.pixels[i]);
      along.push_back(along.back() + (from && to ? cv::norm(*to - *from) / sheet_units(sheets, crack, line, i) : 0));
    }
    total += along.back();
  }
  for (std::vector<double>& along : lines) {
    for (double& length : along) length *= total > 0 ? crack.length / total : 0;
  }
  return lines;
}

}  // namespace

double Counterpart::length_of(Stretch::Finding finding) const {
  double sum = 0;
  for (const Stretch& stretch : stretches) sum += stretch.finding == finding ? stretch.length : 0;
  return sum;
}

Follower::Follower(const Sheets& own, const Sheets& other, const Warps& warps, PatchSource own_patches,
                   PatchSource other_patches)
    : own_(own),
      other_(other),
      warps_(warps),
      pictures_(own, other, warps, std::move(own_patches), std::move(other_patches)) {
  const std::vector<FiledCrack>& cracks = other.survey().cracks;
  const auto add = [&](size_t index, const FiledLine& line, const Polyline& pixels) {
    const size_t middle = line.pixels.size() / 2;
    const auto size = static_cast<float>(other.pixel_size(line.photo, line.pixels[middle]));
    const float pixel = size * softness(other.survey().photos[line.photo]);
    PlaceGrid<Mark>& marks = marks_.try_emplace(other.sheet_of(line.photo), 40 * size).first->second;
    for (const cv::Point2f point : pixels) {
      if (const auto place = other.place_of(line.photo, point)) marks.insert({place->x, place->y, 0}, {index, pixel});
    }
  };
  for (size_t i = 0; i < cracks.size(); ++i) {
    for (const FiledLine& line : cracks[i].lines) add(i, line, line.pixels);
    // A curved face's crack is listed from one photo, and the sheet that was matched may be another.
    for (const FiledLine& line : cracks[i].sightings) {
      if (cracks[i].on_face && !other.is_flat(line.photo)) add(i, line, densified(line.pixels, 2));
    }
  }
}

std::vector<bool> Follower::match_line(const FiledCrack& crack, const FiledLine& line, const std::vector<double>& along,
                                       Counterpart& found) const {
  std::vector<bool> matched(line.pixels.size());
  for (size_t first = 0; first < line.pixels.size(); first += kStretchPoints) {
    const size_t end = std::min(first + kStretchPoints, line.pixels.size());
    const size_t middle = (first + end) / 2;
    const auto centre = own_.place_of(line.photo, line.pixels[middle]);
    const double units = sheet_units(own_, crack, line, middle);
    for (const Warp& warp : warps_[own_.sheet_of(line.photo)]) {
      const auto local = centre ? warp.near(*centre) : std::nullopt;
      const auto marks = local ? marks_.find(local->sheet) : marks_.end();
      if (marks == marks_.end()) continue;
      const cv::Matx22d stretch = local->stretch_at(*centre) * units;
      const auto view = other_.best_view(local->sheet, (*local)(*centre));
      const double zoom = extremes(stretch).longest;
      const double pixel = std::max(line.pixel_size * zoom, view ? view->pixel_size : 0);
      const auto reach = static_cast<float>(local->error + 4 * pixel + crack.width.value_or(0) * zoom / 2);
      for (size_t i = first; i < end; ++i) {
        const auto place = matched[i] ? std::nullopt : own_.place_of(line.photo, line.pixels[i]);
        if (!place) continue;
        const cv::Vec3f there((*local)(*place).x, (*local)(*place).y, 0);
        const auto mark = marks->second.nearest(there, reach);
        if (!mark) continue;
        matched[i] = true;
        found.shared[mark->crack] += i > 0 ? along[i] - along[i - 1] : 0;
        const auto across = static_cast<float>(mm_across(stretch, tangent(line.pixels, i, 6)));
        found.other_pixel = std::max<double>(found.other_pixel, mark->pixel / across);
      }
    }
  }
  found.own_pixel = std::max<double>(found.own_pixel, line.pixel_size * softness(own_.survey().photos[line.photo]));
  return matched;
}

Counterpart Follower::follow(const FiledCrack& crack) const {
  Counterpart found{.own_pixel = 0, .other_pixel = 0};
  std::vector<std::tuple<size_t, size_t, size_t>> unmatched;
  const std::vector<std::vector<double>> along = lengths_along(own_, crack);
  for (size_t index = 0; index < crack.lines.size(); ++index) {
    const FiledLine& line = crack.lines[index];
    const std::vector<bool> matched = match_line(crack, line, along[index], found);
    for (size_t first = 0, end = 0; first < matched.size(); first = end) {
      while (end < matched.size() && matched[end] == matched[first]) ++end;
      const size_t steps = end - 1 - first;
      if (steps < (matched[first] ? kStretchPoints / 3 : 3)) continue;
      const size_t parts = (steps + kStretchPoints - 1) / kStretchPoints;
      for (size_t part = 0; part < parts; ++part) {
        const size_t from = first + steps * part / parts;
        const size_t to = first + steps * (part + 1) / parts;
        if (!matched[first]) {
          unmatched.emplace_back(index, from, to);
        } else if (const auto pair = pictures_.compare_stretch(crack, line, from, to)) {
          found.widths.push_back(*pair);
        }
      }
    }
  }
  std::vector<double> darkness;
  darkness.reserve(found.widths.size());
  for (const WidthPair& pair : found.widths) darkness.push_back(pair.darkness);
  const double usual = darkness.empty() ? 1 : std::clamp(median(darkness), 0.4, 1.);
  for (const auto& [line, from, to] : unmatched) {
    found.stretches.push_back(pictures_.examine_stretch(crack, crack.lines[line], from, to, usual));
    found.stretches.back().length = along[line][to] - along[line][from];
  }
  return found;
}

}  // namespace hairline

#include "survey/cut.h"

#include <algorithm>

#include "core/groups.h"
#include "survey/track.h"

namespace hairline {
namespace {

/// The samples from `first` to `last`, both included, as a line of its own.
SampleLine stretch_of(const SampleLine& line, size_t first, size_t last) {
  SampleLine part(line.begin() + static_cast<std::ptrdiff_t>(first),
                  line.begin() + static_cast<std::ptrdiff_t>(last + 1));
  part[0].step = part[0].step_px = 0;
  return part;
}

struct Contact {
  double reaches;  ///< From an end of one line to the nearest sample of the other.
  size_t line;
  size_t other;

  auto operator<=>(const Contact&) const = default;
};

/// Nearest first.
std::vector<Contact> contacts_of(const SurveyCrack& crack, const std::vector<SampleLine>& lines) {
  std::vector<Contact> contacts;
  for (size_t line = 0; line < lines.size(); ++line) {
    for (size_t other = 0; other < lines.size(); ++other) {
      if (other == line) continue;
      double least = INFINITY;
      for (const Sample* end : {&lines[line].front(), &lines[line].back()}) {
        const cv::Vec3f place = place_of(crack, *end);
        float square = INFINITY;
        for (const Sample& sample : lines[other]) {
          const cv::Vec3f offset = place_of(crack, sample) - place;
          square = std::min(square, offset.dot(offset));
        }
        least = std::min<double>(least, std::sqrt(square) / (reach_at(crack, *end) + end->slack));
      }
      contacts.push_back({least, line, other});
    }
  }
  std::ranges::sort(contacts, std::less());
  return contacts;
}

std::vector<std::vector<SampleLine>> gather(Groups& groups, const std::vector<SampleLine>& lines) {
  std::vector<std::vector<SampleLine>> parts;
  for (const auto& [leader, members] : groups.all()) {
    parts.emplace_back();
    for (const size_t member : members) parts.back().push_back(lines[member]);
  }
  return parts;
}

/// A crack for each of the `parts`. A station of a sighting goes to the part with the nearest sample.
std::vector<SurveyCrack> divide(Survey& survey, const SurveyCrack& crack, std::vector<std::vector<SampleLine>> parts) {
  if (parts.size() == 1) return {crack};
  float reach = 0;
  for (const SampleLine& line : crack.lines) {
    for (const Sample& sample : line) reach = std::max(reach, 3 * (reach_at(crack, sample) + sample.slack));
  }
  PlaceGrid<size_t> owners(2 * reach);
  SurveyCrack blank = crack;
  blank.lines = {};
  blank.sightings = {};
  std::vector<SurveyCrack> cracks(parts.size(), blank);
  for (size_t part = 0; part < parts.size(); ++part) {
    for (const SampleLine& line : parts[part]) {
      for (const Sample& sample : line) owners.insert(place_of(crack, sample), part);
    }
    cracks[part].lines = std::move(parts[part]);
  }
  for (const Sighting sighting : crack.sightings) {
    std::vector<MeasuredCrack> shapes(cracks.size(), {.confidence = survey.shape_of(sighting).confidence});
    for (const std::vector<Station>& branch : survey.shape_of(sighting).branches) {
      std::optional<size_t> before;
      for (const Station& station : branch) {
        const auto place = place_in(frame_of(crack), survey, sighting.photo, station.point);
        const auto owner = place ? owners.nearest(*place, reach) : std::nullopt;
        if (owner && owner != before) shapes[*owner].branches.emplace_back();
        if (owner) shapes[*owner].branches.back().push_back(station);
        before = owner;
      }
    }
    std::vector<MeasuredCrack>& seen = survey.photos[sighting.photo].result.cracks;
    for (size_t part = 0; part < cracks.size(); ++part) {
      if (shapes[part].branches.empty()) continue;
      cracks[part].sightings.push_back({sighting.photo, seen.size()});
      seen.push_back(std::move(shapes[part]));
    }
  }
  return cracks;
}

double length_px(const SampleLine& line, size_t first, size_t last) {
  double length = 0;
  for (size_t i = first + 1; i <= last; ++i) length += line[i].step_px;
  return length;
}

}  // namespace

Cut cut_out(Survey& survey, const SurveyCrack& crack, const SampleTest& test, double shortest_px) {
  constexpr double kCrumbPx = 10;
  std::vector<SampleLine> removed;
  std::vector<SampleLine> rest;
  for (const SampleLine& line : crack.lines) {
    size_t done = 0;
    for (size_t first = 0, end = 0; first < line.size(); first = end + 1) {
      for (end = first; end < line.size() && test(line[end]);) ++end;
      if (end == first || (end - first < line.size() && length_px(line, first, end - 1) <= shortest_px)) continue;
      const size_t from = length_px(line, done, first) < kCrumbPx ? done : first;
      const size_t to = length_px(line, end - 1, line.size() - 1) < kCrumbPx ? line.size() - 1 : end - 1;
      if (from > done) rest.push_back(stretch_of(line, done, from));
      removed.push_back(stretch_of(line, from, to));
      done = to;
      end = std::max(end, to);
    }
    if (done + 1 < line.size()) rest.push_back(stretch_of(line, done, line.size() - 1));
  }
  if (removed.empty()) return {.rest = {crack}};
  Groups groups(rest.size());
  for (const Contact& contact : contacts_of(crack, rest)) {
    if (contact.reaches < 1.5) groups.join(contact.line, contact.other);
  }
  std::vector<std::vector<SampleLine>> parts = gather(groups, rest);
  parts.push_back(std::move(removed));
  Cut cut{.rest = divide(survey, crack, std::move(parts))};
  cut.removed = std::move(cut.rest.back());
  cut.rest.pop_back();
  return cut;
}

SampleIndex nearest_sample(const SurveyCrack& crack, cv::Vec3f place) {
  SampleIndex nearest;
  for (size_t line = 0; line < crack.lines.size(); ++line) {
    for (size_t i = 0; i < crack.lines[line].size(); ++i) {
      const double distance = cv::norm(place_of(crack, crack.lines[line][i]) - place);
      if (distance < nearest.distance) nearest = {line, i, distance};
    }
  }
  return nearest;
}

std::vector<SurveyCrack> split_at(Survey& survey, const SurveyCrack& crack, SampleIndex at) {
  constexpr double kShortestPx = 10;
  const SampleLine& line = crack.lines[at.line];
  if (line.size() < 3) return {};
  const size_t middle = std::clamp<size_t>(at.sample, 1, line.size() - 2);
  std::vector<SampleLine> lines = crack.lines;
  lines[at.line] = stretch_of(line, 0, middle);
  lines.push_back(stretch_of(line, middle, line.size() - 1));
  Groups groups(lines.size());
  for (const Contact& contact : contacts_of(crack, lines)) {
    const auto ends = std::minmax({groups.leader(contact.line), groups.leader(contact.other)});
    if (ends != std::minmax({groups.leader(at.line), groups.leader(lines.size() - 1)}))
      groups.join(contact.line, contact.other);
  }
  std::vector<std::vector<SampleLine>> parts = gather(groups, lines);
  if (std::ranges::any_of(parts, [](const auto& part) { return dimensions_of(part).length_px < kShortestPx; }))
    return {};
  return divide(survey, crack, std::move(parts));
}

}  // namespace hairline

#include "survey/faces.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/groups.h"
#include "core/statistics.h"
#include "survey/adjust.h"
#include "survey/coverage.h"
#include "survey/face_scale.h"

namespace hairline {
namespace {

using Placements = std::map<size_t, Scale>;

/// The links that pass `keep`, in sets that connect photos.
std::vector<std::vector<Link*>> connected_sets(const std::vector<Link*>& links, size_t photos,
                                               const std::function<bool(const Link&)>& keep) {
  Groups groups(photos);
  for (const Link* link : links) {
    if (keep(*link)) groups.join(link->a, link->b);
  }
  std::map<size_t, std::vector<Link*>> by_leader;
  for (Link* link : links) {
    if (keep(*link)) by_leader[groups.leader(link->a)].push_back(link);
  }
  std::vector<std::vector<Link*>> sets;
  sets.reserve(by_leader.size());
  for (auto& entry : by_leader) sets.push_back(std::move(entry.second));
  return sets;
}

/// The median distance, in pixels, between where the two photos of a link put its matches.
double miss_px(const Link& link, const Placements& placements) {
  std::vector<double> misses;
  for (const Match& match : link.on_plane) {
    const auto in_a = placements.at(link.a).surface_at(match.a);
    const auto in_b = placements.at(link.b).surface_at(match.b);
    const auto pixel = placements.at(link.b).mm_per_px(match.b);
    misses.push_back(in_a && in_b && pixel ? cv::norm(*in_a - *in_b) / *pixel : 1e9);
  }
  return median(misses);
}

void transform(Placements& placements, const cv::Matx33d& change) {
  for (auto& [photo, scale] : placements) {
    scale.surface_from_ray = change * scale.surface_from_ray;
    for (cv::Matx33d& alternative : scale.alternatives) alternative = change * alternative;
  }
}

/// Turns the plane so that its photos are upright on the whole, and moves its origin to their top left. Returns its
/// size.
cv::Size2d level_and_anchor(Placements& placements) {
  cv::Vec2d rightwards;
  for (const auto& [photo, scale] : placements) {
    if (const auto stretch = scale.stretch_at(scale.camera.centre))
      rightwards += cv::normalize(*stretch * cv::Vec2d(1, 0));
  }
  transform(placements, frame_rotation(0, 0, std::atan2(rightwards[1], rightwards[0])));
  cv::Rect2d box;
  for (const auto& [photo, scale] : placements) box |= footprint(scale);
  transform(placements, {1, 0, -box.x, 0, 1, -box.y, 0, 0, 1});
  return box.size();
}

/// A tilt is known only as well as the focal length that it was worked out with.
double tilt_error(const Scale& placement) {
  const double slope = std::tan(std::acos(placement.normal()[2]));
  return std::hypot(1, slope * (1 + placement.camera.focal_error)) / std::hypot(1, slope) - 1;
}

void add_flat_face(Survey& survey, Placements placements, double slack_px) {
  std::vector<size_t> members;
  for (const auto& [photo, scale] : placements) {
    members.push_back(photo);
    survey.photos[photo].on_face = flat_surface(scale);
  }
  Face& face = survey.add_face(FaceKind::kFlat, members);
  if (members.size() > 1) {
    const FaceScale unit = find_face_scale(survey, face);
    // With no scale, the unit is about a pixel.
    const Scale& first = placements.begin()->second;
    const double factor = unit.source.empty() ? 1 / first.mm_per_px(first.camera.centre).value_or(1) : unit.mm_per_unit;
    transform(placements, cv::Matx33d::diag({factor, factor, 1}));
    for (auto& [photo, scale] : placements) {
      scale.source = unit.source;
      scale.error = std::hypot(unit.error, tilt_error(scale));
    }
  }
  face.scale_source = placements.begin()->second.source;
  face.size = level_and_anchor(placements);
  for (const auto& [photo, scale] : placements) {
    survey.photos[photo].placement = scale;
    survey.photos[photo].on_face = flat_surface(scale, slack_px);
  }
  find_coverage(survey, face);
}

/// Makes faces of a connected set of flat links. Those that the others contradict were not on the same plane after all.
void settle(Survey& survey, const std::vector<Link*>& links, int attempts_left) {
  constexpr double kMaxMiss = 1.5;  // In pixels of the reduced copy.
  Placements placements = adjust(survey, {links.begin(), links.end()});
  std::vector<double> misses;
  double slack_px = 0;
  for (Link* link : links) {
    const double miss = misses.emplace_back(miss_px(*link, placements) / link->unit_px);
    slack_px = std::max(slack_px, (2 + 2 * miss) * link->unit_px);
  }
  const double worst = std::ranges::max(misses);
  if (worst <= kMaxMiss) return add_flat_face(survey, std::move(placements), slack_px);
  // A bad link drags its neighbours too, so the worst go first.
  const double limit = attempts_left > 2 ? std::max(kMaxMiss, worst / 2) : kMaxMiss;
  const bool hopeless = attempts_left == 0 || median(misses) > kMaxMiss;
  for (size_t i = 0; i < links.size(); ++i) links[i]->flat = !hopeless && misses[i] <= limit;
  for (const auto& set : connected_sets(links, survey.photos.size(), &Link::flat))
    settle(survey, set, attempts_left - 1);
}

void keep_tie_points(Survey& survey, const std::vector<Link*>& links) {
  std::set<size_t> partly_off;
  for (const Link* link : links) {
    if (!link->flat || link->off_plane.size() > 2) partly_off.insert({link->a, link->b});
  }
  for (const Link* link : links) {
    for (const size_t index : {link->a, link->b}) {
      SurveyPhoto& photo = survey.photos[index];
      if (!photo.placement || !partly_off.contains(index)) continue;
      const SurveyPhoto& other = survey.photos[link->a + link->b - index];
      for (const auto* matches : {&link->on_plane, &link->off_plane}) {
        for (const auto& [a, b] : *matches) {
          const auto here = photo.on_face->at(index == link->a ? a : b);
          const auto there =
              other.face == photo.face && other.on_face ? other.on_face->at(index == link->a ? b : a) : std::nullopt;
          const bool agree = here && there && cv::norm(here->point - there->point) < here->slack;
          // Against a photo of another face, a match says nothing but that there is parallax nearby.
          if (there || matches == &link->off_plane)
            photo.tie_points.push_back({.pixel = index == link->a ? a : b, .on_plane = agree});
        }
      }
    }
  }
}

void sort_into_faces(Survey& survey, const std::vector<Link*>& group) {
  if (2 * std::ranges::count(group, true, &Link::flat) > std::ssize(group)) {
    for (const auto& set : connected_sets(group, survey.photos.size(), &Link::flat)) settle(survey, set, 5);
    keep_tie_points(survey, group);
  }
  std::set<size_t> left_over;
  for (const Link* link : group) left_over.insert({link->a, link->b});
  std::erase_if(left_over, [&](size_t photo) { return survey.photos[photo].face.has_value(); });
  if (left_over.empty()) return;
  survey.add_face(FaceKind::kNotFlat, {left_over.begin(), left_over.end()});
  for (const size_t photo : left_over)
    survey.photos[photo].reasons.emplace_back("not flat, so it is measured by itself; see --poses");
}

}  // namespace

void find_faces(Survey& survey, const FeatureSource& features, const Progress& progress) {
  std::map<size_t, std::vector<size_t>> by_element;
  for (size_t i = 0; i < survey.photos.size(); ++i) {
    if (survey.photos[i].inspected()) by_element[survey.photos[i].element].push_back(i);
  }
  for (auto& [element, members] : by_element) {
    const bool alone = members.size() == 1;
    std::erase_if(members, [&](size_t photo) { return survey.photos[photo].face.has_value(); });
    if (alone && !members.empty()) {
      const SurveyPhoto& photo = survey.photos[members[0]];
      const Camera camera = Camera::stand_in(photo.result.size);
      const Scale pixels{.camera = camera, .surface_from_ray = camera.matrix()};
      add_flat_face(survey, {{members[0], photo.own_scale.value_or(pixels)}}, 0);
    }
    std::vector<Link> links =
        members.size() > 1 ? link_photos(survey, members, features, progress) : std::vector<Link>();
    std::vector<Link*> all;
    all.reserve(links.size());
    for (Link& link : links) all.push_back(&link);
    for (const auto& group : connected_sets(all, survey.photos.size(), [](const Link&) { return true; }))
      sort_into_faces(survey, group);
    for (const size_t member : members) {
      if (!survey.photos[member].face)
        survey.photos[member].reasons.emplace_back("not placed, since no other photo was found to overlap it");
    }
  }
}

}  // namespace hairline

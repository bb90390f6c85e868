#include "survey/links.h"

#include <algorithm>
#include <set>

#include "core/parallel.h"
#include "imaging/overlap.h"
#include "survey/shots.h"

namespace hairline {
namespace {

std::vector<size_t> nearest_in_position(const Survey& survey, const std::vector<size_t>& members, size_t own) {
  constexpr size_t kCount = 4;
  const auto& position = survey.photos[members[own]].metadata.position;
  std::vector<std::pair<double, size_t>> others;
  for (size_t i = 0; position && i < members.size(); ++i) {
    const auto& other = survey.photos[members[i]].metadata.position;
    if (other && i != own) others.emplace_back(cv::norm(offset_between(*position, *other)), i);
  }
  const auto last = others.begin() + std::min(std::ssize(others), std::ptrdiff_t{kCount});
  std::ranges::partial_sort(others, last);
  std::vector<size_t> nearest;
  for (auto other = others.begin(); other != last; ++other) nearest.push_back(other->second);
  return nearest;
}

std::set<std::pair<size_t, size_t>> choose_pairs(const Survey& survey, const std::vector<size_t>& members,
                                                 const FeatureSource& features) {
  constexpr int kIndexed = 250;
  constexpr size_t kAlike = 6;
  std::vector<cv::Mat1b> strongest(members.size());
  parallel_for(members.size(), [&](size_t i) {
    const cv::Mat1b all = features.whole(survey.photos[members[i]]).descriptors;
    if (!all.empty()) strongest[i] = all.rowRange(0, std::min(all.rows, kIndexed)).clone();
  });
  std::vector<std::vector<size_t>> candidates = find_lookalike_photos(strongest, kAlike);
  std::set<std::pair<size_t, size_t>> pairs;
  for (size_t i = 0; i < members.size(); ++i) {
    if (i > 0) candidates[i].push_back(i - 1);
    for (const size_t near : nearest_in_position(survey, members, i)) candidates[i].push_back(near);
    for (const size_t other : candidates[i]) pairs.insert(std::minmax(members[i], members[other]));
  }
  return pairs;
}

std::vector<Match> every(size_t step, const std::vector<Match>& matches) {
  std::vector<Match> kept;
  for (size_t i = 0; i < matches.size(); i += step) kept.push_back(matches[i]);
  return kept;
}

std::optional<Link> link_of(size_t a, size_t b, const Features& first, const Features& second) {
  constexpr size_t kKept = 150;
  const auto overlap = find_overlap(first, second);
  if (!overlap) return std::nullopt;
  const size_t step = 1 + overlap->on_plane.size() / kKept;
  return Link{.a = a,
              .b = b,
              .unit_px = static_cast<double>(second.reduction),
              .on_plane = every(step, overlap->on_plane),
              .off_plane = every(step, overlap->off_plane),
              .flat = 3 * overlap->off_plane.size() < overlap->on_plane.size()};
}

/// Too few of a wide frame's features lie in what its zoom frame shows, so that part is looked at more closely.
std::optional<Link> link_shot(const Survey& survey, const Shot& shot, const FeatureSource& features) {
  const SurveyPhoto& wide = survey.photos[shot.wide];
  const Features zoom = features.whole(survey.photos[shot.zoom]);
  std::vector<double> shares = {0.8, 0.4, 0.2, 0.1};
  if (shot.magnification) shares.insert(shares.begin(), std::min(1., 1.3 / *shot.magnification));
  for (const double share : shares) {
    const cv::Size size = cv::Size2d(wide.result.size) * share;
    const cv::Rect middle(cv::Point(wide.result.size - size) / 2, size);
    auto link = middle.empty() ? std::nullopt : link_of(shot.wide, shot.zoom, features.part(wide, middle), zoom);
    if (!link) continue;
    for (auto* matches : {&link->on_plane, &link->off_plane}) {
      for (Match& match : *matches) match.a += cv::Point2f(middle.tl());
    }
    return link;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Link> link_photos(const Survey& survey, const std::vector<size_t>& members, const FeatureSource& features,
                              const Progress& progress) {
  std::vector<Shot> shots = find_shots(survey);
  std::erase_if(shots, [&](const Shot& shot) {
    return !std::ranges::binary_search(members, shot.wide) || !std::ranges::binary_search(members, shot.zoom);
  });
  std::set<std::pair<size_t, size_t>> chosen = choose_pairs(survey, members, features);
  for (const Shot& shot : shots) chosen.erase(std::minmax(shot.wide, shot.zoom));
  const std::vector pairs(chosen.begin(), chosen.end());
  std::vector<std::optional<Link>> found(pairs.size() + shots.size());
  parallel_for(found.size(), "Matching photos", progress, [&](size_t i) {
    if (i >= pairs.size()) {
      found[i] = link_shot(survey, shots[i - pairs.size()], features);
      return;
    }
    const auto [a, b] = pairs[i];
    found[i] = link_of(a, b, features.whole(survey.photos[a]), features.whole(survey.photos[b]));
  });
  std::vector<Link> links;
  for (auto& link : found) {
    if (link) links.push_back(std::move(*link));
  }
  return links;
}

}  // namespace hairline

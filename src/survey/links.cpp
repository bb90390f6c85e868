#include "survey/links.h"

#include <algorithm>
#include <set>

#include "core/parallel.h"
#include "imaging/overlap.h"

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

std::vector<std::pair<size_t, size_t>> choose_pairs(const Survey& survey, const std::vector<size_t>& members,
                                                    const FeatureSource& features) {
  constexpr int kIndexed = 250;
  constexpr size_t kAlike = 6;
  std::vector<cv::Mat1b> strongest(members.size());
  parallel_for(members.size(), [&](size_t i) {
    const cv::Mat1b all = features(survey.photos[members[i]]).descriptors;
    if (!all.empty()) strongest[i] = all.rowRange(0, std::min(all.rows, kIndexed)).clone();
  });
  std::vector<std::vector<size_t>> candidates = find_lookalike_photos(strongest, kAlike);
  std::set<std::pair<size_t, size_t>> pairs;
  for (size_t i = 0; i < members.size(); ++i) {
    if (i > 0) candidates[i].push_back(i - 1);
    for (const size_t near : nearest_in_position(survey, members, i)) candidates[i].push_back(near);
    for (const size_t other : candidates[i]) pairs.insert(std::minmax(members[i], members[other]));
  }
  return {pairs.begin(), pairs.end()};
}

std::vector<Match> every(size_t step, const std::vector<Match>& matches) {
  std::vector<Match> kept;
  for (size_t i = 0; i < matches.size(); i += step) kept.push_back(matches[i]);
  return kept;
}

}  // namespace

std::vector<Link> link_photos(const Survey& survey, const std::vector<size_t>& members, const FeatureSource& features,
                              const Progress& progress) {
  constexpr size_t kKept = 150;
  const auto pairs = choose_pairs(survey, members, features);
  std::vector<std::optional<Link>> found(pairs.size());
  parallel_for(pairs.size(), "Matching photos", progress, [&](size_t i) {
    const auto [a, b] = pairs[i];
    const Features second = features(survey.photos[b]);
    const auto overlap = find_overlap(features(survey.photos[a]), second);
    if (!overlap) return;
    const size_t step = 1 + overlap->on_plane.size() / kKept;
    found[i] = {.a = a,
                .b = b,
                .unit_px = static_cast<double>(second.reduction),
                .on_plane = every(step, overlap->on_plane),
                .off_plane = every(step, overlap->off_plane),
                .flat = 3 * overlap->off_plane.size() < overlap->on_plane.size()};
  });
  std::vector<Link> links;
  for (auto& link : found) {
    if (link) links.push_back(std::move(*link));
  }
  return links;
}

}  // namespace hairline

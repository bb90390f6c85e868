#include "survey/align.h"

#include <map>
#include <opencv2/calib3d.hpp>
#include <set>

#include "core/parallel.h"
#include "core/statistics.h"
#include "imaging/overlap.h"

namespace hairline {
namespace {

using Pair = std::pair<size_t, size_t>;  // Of an old photo or sheet, and a new one.

class Aligner {
 public:
  Aligner(const Sheets& before, const Sheets& now, const FiledFeatures& features, const Progress& progress)
      : before_(before), now_(now), features_(features), progress_(progress) {}

  Alignment run() {
    match(lookalikes());
    match(for_lone_sheets());
    // Each round reaches as far as the last one's features can be trusted.
    for (int round = 0; round < 4 && match(predicted(warps()));) ++round;
    return warps();
  }

 private:
  struct Ties {
    std::vector<Match> places;
    std::vector<float> old_grains;
    std::vector<float> new_grains;
  };

  [[nodiscard]] std::set<Pair> lookalikes() const {
    constexpr int kIndexed = 400;
    constexpr size_t kAlike = 3;
    const size_t olds = before_.survey().photos.size();
    std::vector<cv::Mat1b> strongest(olds + now_.survey().photos.size());
    parallel_for(strongest.size(), "Reading both surveys", progress_, [&](size_t i) {
      const FiledSurvey& survey = (i < olds ? before_ : now_).survey();
      const FiledPhoto& photo = survey.photos[i < olds ? i : i - olds];
      const cv::Mat1b all = photo.inspected ? features_(survey, photo).descriptors : cv::Mat1b();
      if (!all.empty()) strongest[i] = all.rowRange(0, std::min(all.rows, kIndexed)).clone();
    });
    std::vector<std::vector<size_t>> alike = find_lookalike_photos(strongest, 100);
    std::set<Pair> pairs;
    for (size_t i = 0; i < alike.size(); ++i) {
      std::erase_if(alike[i], [&](size_t other) { return (other < olds) == (i < olds); });
      for (size_t rank = 0; rank < std::min(kAlike, alike[i].size()); ++rank)
        pairs.emplace(std::min(i, alike[i][rank]), std::max(i, alike[i][rank]) - olds);
    }
    return pairs;
  }

  /// One match places a whole face, so a face that has none is worth a wider search, first in its own element.
  [[nodiscard]] std::set<Pair> for_lone_sheets() const {
    constexpr size_t kTriesForEachPhoto = 12;
    const std::vector<FiledPhoto>& olds = before_.survey().photos;
    std::set<size_t> tied;
    for (const auto& entry : ties_) tied.insert(entry.first.second);
    std::set<Pair> pairs;
    for (size_t photo = 0; photo < now_.survey().photos.size(); ++photo) {
      if (!now_.survey().photos[photo].inspected || tied.contains(now_.sheet_of(photo))) continue;
      std::vector<size_t> others;
      for (size_t i = 0; i < olds.size(); ++i) {
        const size_t other = (i + photo * kTriesForEachPhoto) % olds.size();
        if (olds[other].inspected) others.push_back(other);
      }
      std::ranges::stable_partition(others,
                                    [&](size_t i) { return olds[i].element == now_.survey().photos[photo].element; });
      for (size_t i = 0; i < std::min(kTriesForEachPhoto, others.size()); ++i) pairs.emplace(others[i], photo);
    }
    return pairs;
  }

  /// Each photo with the other survey's best view of its middle.
  [[nodiscard]] std::set<Pair> predicted(const Alignment& alignment) const {
    std::set<Pair> pairs;
    for (const bool from_old : {true, false}) {
      const Sheets& own = from_old ? before_ : now_;
      for (size_t photo = 0; photo < own.survey().photos.size(); ++photo) {
        const cv::Rect2d box = own.box_of(photo);
        for (const Warp& warp : (from_old ? alignment.from_old : alignment.from_new)[own.sheet_of(photo)]) {
          const LocalWarp& whole = warp.whole();
          if (const auto view = (from_old ? now_ : before_).best_view(whole.sheet, whole((box.tl() + box.br()) / 2)))
            pairs.insert(from_old ? Pair(photo, view->photo) : Pair(view->photo, photo));
        }
      }
    }
    return pairs;
  }

  /// Returns whether any pair was new and overlaps.
  bool match(const std::set<Pair>& candidates) {
    constexpr size_t kKept = 400;
    std::vector<Pair> pairs;
    std::ranges::copy_if(candidates, std::back_inserter(pairs),
                         [&](const Pair& pair) { return tried_.insert(pair).second; });
    if (pairs.empty()) return false;
    std::vector<Ties> found(pairs.size());
    parallel_for(pairs.size(), "Matching photos", progress_, [&](size_t i) {
      const auto [old_photo, new_photo] = pairs[i];
      const Features old_features = features_(before_.survey(), before_.survey().photos[old_photo]);
      const Features new_features = features_(now_.survey(), now_.survey().photos[new_photo]);
      auto overlap = find_overlap(old_features, new_features);
      if (!overlap) return;
      std::vector<Match>& all = overlap->on_plane;
      if (!before_.is_flat(old_photo) || !now_.is_flat(new_photo))
        all.insert(all.end(), overlap->off_plane.begin(), overlap->off_plane.end());
      for (size_t j = 0; j < all.size(); j += 1 + all.size() / kKept) {
        const auto a = before_.place_of(old_photo, all[j].a);
        const auto b = now_.place_of(new_photo, all[j].b);
        if (a && b) found[i].places.push_back({*a, *b});
      }
      found[i].old_grains = {static_cast<float>(old_features.reduction * before_.pixel_size(old_photo, all[0].a))};
      found[i].new_grains = {static_cast<float>(new_features.reduction * now_.pixel_size(new_photo, all[0].b))};
    });
    bool any = false;
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (found[i].places.empty()) continue;
      Ties& ties = ties_[{before_.sheet_of(pairs[i].first), now_.sheet_of(pairs[i].second)}];
      ties.places.insert(ties.places.end(), found[i].places.begin(), found[i].places.end());
      ties.old_grains.push_back(found[i].old_grains[0]);
      ties.new_grains.push_back(found[i].new_grains[0]);
      any = true;
    }
    return any;
  }

  [[nodiscard]] Alignment warps() const {
    Alignment result{.from_old = Warps(before_.survey().photos.size()), .from_new = Warps(now_.survey().photos.size())};
    for (const auto& [sheets, ties] : ties_) {
      const bool flat = before_.is_flat(sheets.first) && now_.is_flat(sheets.second);
      std::vector<Match> reversed = ties.places;
      for (Match& tie : reversed) std::swap(tie.a, tie.b);
      auto forth = Warp::fit(sheets.second, ties.places, median(ties.old_grains), flat);
      auto back = Warp::fit(sheets.first, reversed, median(ties.new_grains), flat);
      if (!forth || !back) continue;
      result.from_old[sheets.first].push_back(std::move(*forth));
      result.from_new[sheets.second].push_back(std::move(*back));
    }
    return result;
  }

  const Sheets& before_;
  const Sheets& now_;
  const FiledFeatures& features_;
  const Progress& progress_;
  std::set<Pair> tried_;
  std::map<Pair, Ties> ties_;
};

double zoom_of(const LocalWarp& warp, cv::Point2f place) {
  return std::sqrt(std::abs(cv::determinant(warp.stretch_at(place))));
}

}  // namespace

cv::Point2f LocalWarp::operator()(cv::Point2f place) const {
  const cv::Vec3d moved = homography * cv::Vec3d(place.x, place.y, 1);
  return cv::Point2f(cv::Point2d(moved[0], moved[1]) / moved[2]) + shift;
}

cv::Matx22d LocalWarp::stretch_at(cv::Point2f place) const {
  const cv::Matx33d& h = homography;
  const cv::Vec3d moved = h * cv::Vec3d(place.x, place.y, 1);
  const cv::Point2d to = cv::Point2d(moved[0], moved[1]) / moved[2];
  return cv::Matx22d(h(0, 0) - to.x * h(2, 0), h(0, 1) - to.x * h(2, 1), h(1, 0) - to.y * h(2, 0),
                     h(1, 1) - to.y * h(2, 1)) *
         (1 / moved[2]);
}

std::optional<Warp> Warp::fit(size_t sheet, const std::vector<Match>& ties, float grain, bool flat) {
  constexpr size_t kLeastTies = 12;
  if (ties.size() < kLeastTies) return std::nullopt;
  const auto fitted = fit_homography(ties, cv::LMEDS);
  if (!fitted) return std::nullopt;
  Warp warp({.sheet = sheet, .homography = *fitted}, (flat ? 200.F : 80.F) * grain, flat);
  cv::Rect2f box;
  for (const Match& tie : ties) box |= cv::Rect2f(tie.a, cv::Size2f(grain, grain));
  // Two flat faces differ by drift alone. A tie that is further off than that comes from a false match.
  const double limit = flat ? 30. * grain + 0.02 * std::max(box.width, box.height) : INFINITY;
  for (const Match& tie : ties) {
    const cv::Point2f miss = tie.b - warp.whole_(tie.a);
    if (cv::norm(miss) < limit * zoom_of(warp.whole_, tie.a)) warp.misses_.insert({tie.a.x, tie.a.y, 0}, miss);
  }
  return warp;
}

std::optional<LocalWarp> Warp::near(cv::Point2f place) const {
  constexpr size_t kNeighbours = 12;
  std::vector<std::pair<float, cv::Point2f>> found;
  // Between two flat faces the homography holds further out, as it must where a shadow has taken the features.
  for (int times = 1; times <= (flat_ ? 3 : 1) && found.size() < 3; times += 2) {
    found.clear();
    misses_.within({place.x, place.y, 0}, static_cast<float>(times) * reach_,
                   [&](cv::Point2f miss, float distance) { found.emplace_back(distance, miss); });
  }
  if (found.size() < 3) return std::nullopt;
  const auto last = found.begin() + static_cast<std::ptrdiff_t>(std::min(kNeighbours, found.size()));
  std::ranges::partial_sort(found, last, {}, [](const auto& entry) { return entry.first; });
  found.erase(last, found.end());
  const auto middle = [&](const auto& value_of) {
    std::vector<float> values;
    values.reserve(found.size());
    for (const auto& entry : found) values.push_back(value_of(entry.second));
    return median(values);
  };
  LocalWarp local = whole_;
  local.shift = {middle([](cv::Point2f miss) { return miss.x; }), middle([](cv::Point2f miss) { return miss.y; })};
  local.error = 2 * middle([&](cv::Point2f miss) { return static_cast<float>(cv::norm(miss - local.shift)); }) +
                static_cast<float>(0.02 * found[0].first * zoom_of(whole_, place));
  // Features that disagree this much lie at different depths.
  return local.error < 0.15 * reach_ * zoom_of(whole_, place) ? std::optional(local) : std::nullopt;
}

Alignment align(const Sheets& before, const Sheets& now, const FiledFeatures& features, const Progress& progress) {
  return Aligner(before, now, features, progress).run();
}

}  // namespace hairline

#include "labels/copies.h"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <unordered_map>
#include <utility>

#include "core/groups.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/statistics.h"
#include "imaging/overlap.h"

namespace hairline {
namespace {

constexpr int kSide = Likeness::kSide;
constexpr int kTerms = kSide * kSide;
using Spectrum = decltype(Likeness::spectrum);

/// Of the picture's mottling alone. A median keeps edges, so taking it away drops the black corners and bars that
/// augmentation adds, and clipping keeps one strong crack from making two photos alike.
Spectrum find_spectrum(const cv::Mat3b& photo) {
  constexpr int kSmall = 24;
  cv::Mat1b grey;
  cv::cvtColor(photo, grey, cv::COLOR_BGR2GRAY);
  if (std::min(grey.cols, grey.rows) > 8 * kSmall)
    cv::resize(grey, grey, {4 * kSmall, 4 * kSmall}, 0, 0, cv::INTER_AREA);
  cv::Mat1f small;
  cv::resize(cv::Mat1f(grey), small, {kSmall, kSmall}, 0, 0, cv::INTER_AREA);
  cv::Mat1f around;
  cv::medianBlur(small, around, 5);
  small -= around;
  const cv::Mat1f strength = cv::abs(small);
  const float limit = std::max(0.5F, quantile(std::vector<float>(strength.begin(), strength.end()), 0.6));
  for (float& value : small) value = std::clamp(value, -limit, limit);
  cv::dct(small, small);
  Spectrum spectrum{};
  cv::Mat1f terms(kSide, kSide, spectrum.data());
  small({0, 0, kSide, kSide}).copyTo(terms);
  spectrum[0] = 0;
  const double length = cv::norm(terms);
  terms *= length > 1 ? 1 / length : 0;
  return spectrum;
}

/// The spectrum of one of the picture's eight flips and turns.
Spectrum view(const Spectrum& spectrum, unsigned which) {
  Spectrum seen{};
  for (unsigned y = 0; y < kSide; ++y) {
    for (unsigned x = 0; x < kSide; ++x) {
      const float term = spectrum[(which & 4U) != 0 ? x * kSide + y : y * kSide + x];
      seen[y * kSide + x] = (((x & which) ^ (y & (which >> 1U))) & 1U) != 0 ? -term : term;
    }
  }
  return seen;
}

/// Finds spectra near a given one: several tables, each keyed by the signs of a few terms.
class SpectrumIndex {
 public:
  SpectrumIndex() : heads_(kTables << kBits, -1) {
    Random random{1};
    for (int& term : terms_) term = random.integer(1, kTerms - 1);
  }

  void add(const Spectrum& spectrum, size_t photo) {
    for (size_t table = 0; table < kTables; ++table) {
      next_.push_back(std::exchange(heads_[slot(spectrum, table)], static_cast<int>(photos_.size())));
    }
    photos_.push_back(photo);
    signs_.push_back(signs(spectrum));
  }

  [[nodiscard]] std::vector<size_t> near(const Spectrum& spectrum) const {
    const std::bitset<kTerms> own = signs(spectrum);
    std::vector<size_t> found;
    for (size_t table = 0; table < kTables; ++table) {
      for (int i = heads_[slot(spectrum, table)]; i >= 0; i = next_[i * kTables + table]) {
        if ((own ^ signs_[i]).count() < kTerms / 4 && std::ranges::count(found, photos_[i]) == 0)
          found.push_back(photos_[i]);
      }
    }
    return found;
  }

 private:
  static constexpr size_t kTables = 64;
  static constexpr size_t kBits = 16;

  static std::bitset<kTerms> signs(const Spectrum& spectrum) {
    std::bitset<kTerms> bits;
    for (size_t i = 0; i < kTerms; ++i) bits[i] = spectrum[i] > 0;
    return bits;
  }
  [[nodiscard]] size_t slot(const Spectrum& spectrum, size_t table) const {
    size_t key = table;
    for (size_t bit = 0; bit < kBits; ++bit) key = 2 * key + (spectrum[terms_[table * kBits + bit]] > 0 ? 1 : 0);
    return key;
  }

  std::array<int, kTables * kBits> terms_{};
  std::vector<int> heads_;
  std::vector<int> next_;
  std::vector<size_t> photos_;
  std::vector<std::bitset<kTerms>> signs_;
};

void join_whole_copies(const std::vector<Likeness>& photos, Groups& groups) {
  constexpr float kAlike = 0.8F;
  constexpr float kSame = 0.97F;
  SpectrumIndex index;
  for (size_t i = 0; i < photos.size(); ++i) {
    if (photos[i].spectrum == Spectrum{}) continue;
    float best = 0;
    for (unsigned which = 0; which < 8; ++which) {
      const Spectrum seen = view(photos[i].spectrum, which);
      for (const size_t other : index.near(seen)) {
        const float alike = std::inner_product(seen.begin(), seen.end(), photos[other].spectrum.begin(), 0.F);
        if (alike > kAlike) groups.join(i, other);
        best = std::max(best, alike);
      }
    }
    if (best < kSame) index.add(photos[i].spectrum, i);  // Or a thousand copies would each be compared with all.
  }
}

/// SIFT describes 4 x 4 cells by 8 directions each. A mirror reverses the rows of cells, and the directions.
cv::Mat1b mirrored(const cv::Mat1b& descriptors) {
  cv::Mat1b turned(descriptors.size());
  for (int row = 0; row < descriptors.rows; ++row) {
    for (int i = 0; i < descriptors.cols; ++i) {
      turned(row, (3 - i / 32) * 32 + i % 32 / 8 * 8 + (8 - i % 8) % 8) = descriptors(row, i);
    }
  }
  return turned;
}

Features mirrored(const Features& features) {
  Features turned{.descriptors = mirrored(features.descriptors)};
  cv::flip(features.texture, turned.texture, 1);
  for (const cv::Point2f point : features.points) {
    turned.points.emplace_back(static_cast<float>(2 * features.texture.cols - 1) - point.x, point.y);
  }
  return turned;
}

void join_overlapping(const std::vector<Likeness>& photos, Groups& groups, const Progress& progress) {
  constexpr int kIndexed = 80;
  constexpr size_t kCandidates = 4;
  // One photo stands for each group of whole copies, which would otherwise be each other's only candidates.
  std::vector<cv::Mat1b> strongest(photos.size());
  for (size_t i = 0; i < photos.size(); ++i) {
    const cv::Mat1b& all = photos[i].features.descriptors;
    if (all.empty() || groups.leader(i) != i) continue;
    const cv::Mat1b first = all.rowRange(0, std::min(kIndexed, all.rows));
    cv::addWeighted(first, 0.5, mirrored(first), 0.5, 0, strongest[i]);  // The same for a photo and its mirror image.
  }
  std::vector<std::vector<size_t>> alike = find_lookalike_photos(strongest, kCandidates);
  parallel_for(photos.size(), "Comparing photos", progress, [&](size_t i) {
    if (alike[i].empty()) return;
    const Features& own = photos[i].features;
    const Features flipped = mirrored(own);
    std::erase_if(alike[i], [&](size_t other) {
      return !find_overlap(own, photos[other].features) && !find_overlap(flipped, photos[other].features);
    });
  });
  for (size_t i = 0; i < photos.size(); ++i) {
    for (const size_t other : alike[i]) groups.join(i, other);
  }
}

}  // namespace

Likeness find_likeness(const cv::Mat3b& photo, const std::string& file_name, bool with_features) {
  constexpr double kSidePx = 256;
  constexpr int kFeatures = 300;
  Likeness likeness{.spectrum = find_spectrum(photo)};
  if (const size_t mark = file_name.find(".rf."); mark != std::string::npos)
    likeness.original = file_name.substr(0, mark);
  if (!with_features) return likeness;
  const double half = std::min(1., kSidePx / std::sqrt(photo.total())) / 2;
  cv::Mat3b small;
  cv::resize(photo, small,
             cv::Size(std::max(1, cvRound(photo.cols * half)), std::max(1, cvRound(photo.rows * half))) * 2, 0, 0,
             cv::INTER_AREA);
  Features& features = likeness.features = find_features(small);
  if (features.descriptors.rows > kFeatures) {
    features.descriptors = features.descriptors.rowRange(0, kFeatures).clone();
    features.points = {features.points.begin(), features.points.begin() + kFeatures};
  }
  return likeness;
}

std::vector<std::vector<size_t>> group_copies(const std::vector<Likeness>& photos, const Progress& progress) {
  Groups groups(photos.size());
  join_whole_copies(photos, groups);
  join_overlapping(photos, groups, progress);
  std::unordered_map<std::string_view, size_t> first;
  for (size_t i = 0; i < photos.size(); ++i) {
    if (!photos[i].original.empty()) groups.join(i, first.try_emplace(photos[i].original, i).first->second);
  }
  std::vector<std::vector<size_t>> all;
  for (auto& [leader, members] : groups.all()) all.push_back(std::move(members));
  return all;
}

}  // namespace hairline

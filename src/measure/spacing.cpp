#include "measure/spacing.h"

#include <algorithm>
#include <map>

#include "core/parallel.h"
#include "core/statistics.h"

namespace hairline {
namespace {

/// A stretch of crack, long enough for its small bends to cancel.
struct Chord {
  cv::Point2f from;
  cv::Point2f to;
  size_t crack;
  size_t line;
  float width;
};

std::vector<Chord> chords_of(const std::vector<SampleLine>& lines, size_t crack) {
  constexpr size_t kSamples = 48;
  std::vector<Chord> chords;
  const auto flat = [](const Sample& sample) { return cv::Point2f(sample.place[0], sample.place[1]); };
  for (size_t line = 0; line < lines.size(); ++line) {
    const SampleLine& samples = lines[line];
    for (size_t i = 0; i + 1 < samples.size(); i += kSamples) {
      const Chord chord{flat(samples[i]), flat(samples[std::min(i + kSamples, samples.size() - 1)]), crack, line,
                        samples[i].mask_width};
      if (chord.from != chord.to) chords.push_back(chord);
    }
  }
  return chords;
}

/// How far across `chord` the `other` lies, where it runs within 35 degrees of it; otherwise infinity.
float distance_across(const Chord& chord, const Chord& other) {
  const cv::Point2f along = (chord.to - chord.from) / cv::norm(chord.to - chord.from);
  const cv::Point2f middle = (chord.from + chord.to) / 2;
  const float first = (other.from - middle).dot(along);
  const float last = (other.to - middle).dot(along);
  if (first * last > 0 || std::abs(last - first) < 0.82 * cv::norm(other.to - other.from)) return INFINITY;
  const auto distance = static_cast<float>(
      std::abs(along.cross(other.from + (other.to - other.from) * (first / (first - last)) - middle)));
  return distance > 8 * std::max(chord.width, other.width) ? distance
                                                           : INFINITY;  // Nearer, it is a strand of the same.
}

}  // namespace

std::vector<std::optional<double>> find_spacings(const std::vector<const std::vector<SampleLine>*>& cracks,
                                                 double reach_mm) {
  constexpr size_t kProbes = 40;
  constexpr double kShortestMm = 100;
  const auto cell_of = [&](cv::Point2f point) {
    return std::pair(cvFloor(point.x / reach_mm), cvFloor(point.y / reach_mm));
  };
  std::vector<std::vector<Chord>> chords;
  std::map<std::pair<int, int>, std::vector<Chord>> cells;
  for (const auto* lines : cracks) {
    for (const Chord& chord : chords.emplace_back(chords_of(*lines, chords.size())))
      cells[cell_of(chord.from)].push_back(chord);
  }

  std::vector<std::optional<double>> spacings(cracks.size());
  parallel_for(cracks.size(), [&](size_t crack) {
    if (chords[crack].empty()) return;
    double length = 0;
    double extent = 0;
    for (const Chord& chord : chords[crack]) {
      length += cv::norm(chord.to - chord.from);
      extent = std::max(extent, cv::norm(chord.to - chords[crack][0].from));
    }
    const bool is_network = length > 4 * extent;
    std::vector<double> distances;
    for (size_t i = 0; i < chords[crack].size(); i += 1 + chords[crack].size() / kProbes) {
      const Chord& chord = chords[crack][i];
      double& nearest = distances.emplace_back(2 * reach_mm);
      const auto [column, row] = cell_of(chord.from);
      for (int around = 0; around < 9; ++around) {
        const auto cell = cells.find({column + around % 3 - 1, row + around / 3 - 1});
        if (cell == cells.end()) continue;
        for (const Chord& other : cell->second) {
          if (other.crack != crack || (is_network && other.line != chord.line))
            nearest = std::min<double>(nearest, distance_across(chord, other));
        }
      }
    }
    const size_t probes = distances.size();
    std::erase_if(distances, [&](double distance) { return distance > reach_mm; });
    if (3 * distances.size() < probes) return;
    if (const double spacing = median(distances); length >= std::max(kShortestMm, spacing / 2))
      spacings[crack] = spacing;
  });
  return spacings;
}

}  // namespace hairline

#pragma once

#include "core/random.h"
#include "synth/canvas.h"
#include "train/examples.h"

namespace hairline {

/// Square crops stacked one below the other.
struct Batch {
  int size = 0;
  cv::Mat3b photos;
  cv::Mat1b labels;  ///< Of `PixelLabel`.
};

/// Draws training crops for one stage. A batch depends on the recipe's seed and its step alone.
class Sampler {
 public:
  /// `examples` has an entry for each of the recipe's sources. All three must outlive the sampler.
  Sampler(const Recipe& recipe, const Stage& stage, const std::vector<Examples>& examples);

  [[nodiscard]] Batch batch(int step) const;

 private:
  struct Crop {
    cv::Mat3b photo;
    cv::Mat1b mask;
  };

  [[nodiscard]] Crop crop(size_t source, float zoom, Random& random) const;
  [[nodiscard]] Canvas real(size_t source, Random& random) const;
  [[nodiscard]] Canvas rendered(const Source& source, Random& random) const;

  const Recipe& recipe_;
  const Stage& stage_;
  const std::vector<Examples>& examples_;
  std::vector<std::vector<double>> example_odds_;  ///< Running sums of the weights, for each source.
  std::vector<double> source_odds_;
};

}  // namespace hairline

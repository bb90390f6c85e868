#include "measure/dip_fit.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <opencv2/core.hpp>

namespace hairline {
namespace {

using Bins = MeanDip::Bins;
constexpr int kBins = MeanDip::kBins;

/// A profile at whole pixels. Anything finer is JPEG's and the pixel grid's doing.
using Coarse = cv::Vec<float, MeanDip::kReachPx + 1>;

/// The logarithms of a slot's width in pixels, its blur in pixels, and the share of light that its floor gives back.
using Slot = std::array<float, 3>;
constexpr Slot kLeast = {-3, -1.1F, -4.6F};
constexpr Slot kMost = {2.5F, 1.1F, -2.2F};  // A lighter floor than 11 % would let any curve pass for a flat one.

float distance_px(int bin) { return (static_cast<float>(bin) + 0.5F) * MeanDip::kBinPx; }

Coarse coarsen(const Bins& bins) {
  Coarse coarse;
  for (int i = 0; i < kBins; ++i) {
    const auto pixel = static_cast<int>(distance_px(i));
    const float beyond = distance_px(i) - static_cast<float>(pixel);
    coarse[pixel] += bins[i] * (1 - beyond);
    coarse[pixel + 1] += bins[i] * beyond;
  }
  return coarse;
}

/// Renders one half of a slot's profile.
class Finisher {
 public:
  explicit Finisher(const Finish& finish) : contrast_(finish.contrast) {
    if (finish.sharpening == 0) return;
    const float deviation = finish.radius_px / MeanDip::kBinPx;
    reach_ = cvCeil(3 * deviation);
    for (int i = -reach_; i <= reach_; ++i)
      taps_.push_back(std::exp(-static_cast<float>(i * i) / (2 * deviation * deviation)));
    const auto scale = static_cast<float>(-finish.sharpening / cv::sum(taps_)[0]);
    for (float& tap : taps_) tap *= scale;
    taps_[reach_] += finish.sharpening;
  }

  [[nodiscard]] Bins render(const Slot& slot) const {
    const float half = std::exp(slot[0]) / 2;
    const float spread = std::exp(slot[1]) * std::numbers::sqrt2_v<float>;
    const float dark = 1 - std::exp(slot[2]);
    Bins grey = Bins::all(1);
    for (int i = 0; i < kBins && distance_px(i) < half + 2.5F * spread; ++i) {
      const float light =
          1 - dark * (std::erf((distance_px(i) + half) / spread) - std::erf((distance_px(i) - half) / spread)) / 2;
      const float response = light * std::sqrt(std::sqrt(light));  // Naka and Rushton's curve, from half-way up it.
      grey[i] = std::lerp(std::pow(light, 1 / 2.2F), 2 * response / (response + 1), contrast_);
    }
    std::array<float, size_t{3} * kBins> padded{};
    for (int i = -reach_; i < kBins + reach_; ++i) padded[i + reach_] = grey[i < 0 ? -1 - i : std::min(i, kBins - 1)];
    for (size_t tap = 0; tap < taps_.size(); ++tap) {
      for (int i = 0; i < kBins; ++i) grey[i] += taps_[tap] * padded[tap + i];
    }
    return grey;
  }

 private:
  float contrast_;
  int reach_ = 0;
  std::vector<float> taps_;  ///< Of what the unsharp mask adds.
};

/// A dip as it is compared with a slot.
struct Target {
  explicit Target(const MeanDip& dip)
      : bin_counts(dip.counts), counts(coarsen(dip.counts) + Coarse::all(1e-3F)), depth(dip.depth()) {
    const Coarse sums = coarsen(dip.sums);
    for (int i = 0; i < Coarse::channels; ++i) {
      // The core counts for less than the tails, since it is there that no lens is Gaussian and no crack a slot.
      const float sunk = std::max(0.F, 1 - sums[i] / counts[i]) / depth;
      weights[i] = 1 / (std::sqrt(counts[i]) * std::hypot(1.F, 4 * sunk));
    }
    seen = sums.mul(weights);
  }

  /// The concrete's own level is left free.
  [[nodiscard]] Coarse errors(const Bins& grey) const {
    const Coarse model = coarsen(grey.mul(bin_counts)).mul(weights);
    return seen - model * (seen.dot(model) / model.dot(model));
  }

  Bins bin_counts;
  Coarse counts;
  float depth;
  Coarse weights;
  Coarse seen;
};

/// Slots for all the dips. The unknowns are each one's width, then the blur and the floor that they share.
class Slots {
 public:
  Slots(const std::vector<MeanDip>& dips, const Finish& finish)
      : targets_(dips.begin(), dips.end()), finisher_(finish), count_(static_cast<int>(dips.size())) {
    for (const MeanDip& dip : dips)
      unknowns_.push_back(std::log(std::max(0.2F, dip.area_px() * (1.6F - 0.4F * finish.contrast))));
    unknowns_.insert(unknowns_.end(), {-0.2F, -2.8F});
    for (const Target& target : targets_) signal_ += cv::sum(target.counts)[0] * target.depth * target.depth;
  }

  /// Levenberg and Marquardt's method, within bounds.
  Misfit fit() {
    Misfit least = misfit(unknowns_);
    double damping = 1e-5 * signal_;
    for (int round = 0; round < 14; ++round) {
      const std::vector<float> next = stepped(damping);
      const Misfit tried = misfit(next);
      const double left = tried.apart / least.apart;
      damping *= left < 1 ? 0.3 : 10;
      if (!(left < 1)) continue;
      unknowns_ = next;
      least = tried;
      if (left > 0.998) break;
    }
    return least;
  }

 private:
  [[nodiscard]] Coarse errors(const std::vector<float>& unknowns, int dip, const Slot& nudge = {}) const {
    return targets_[dip].errors(
        finisher_.render({unknowns[dip] + nudge[0], unknowns[count_] + nudge[1], unknowns[count_ + 1] + nudge[2]}));
  }

  [[nodiscard]] Misfit misfit(const std::vector<float>& unknowns) const {
    Misfit result;
    Coarse sums;
    Coarse weights;
    for (int dip = 0; dip < count_; ++dip) {
      const Target& target = targets_[dip];
      const Coarse left = errors(unknowns, dip);
      result.apart += left.dot(left) / signal_;
      for (int i = 0; i < Coarse::channels; ++i) sums[i] += target.depth * left[i] * std::sqrt(target.counts[i]);
      weights += target.counts * (target.depth * target.depth);
    }
    for (int i = 0; i < Coarse::channels; ++i) result.together += sums[i] * sums[i] / weights[i] / signal_;
    return result;
  }

  [[nodiscard]] std::vector<float> stepped(double damping) const {
    constexpr float kNudge = 0.02F;
    constexpr float kLongestStep = 0.7F;
    cv::Mat1f normal = cv::Mat1f::eye(count_ + 2, count_ + 2) * damping;
    cv::Mat1f pull(count_ + 2, 1, 0.F);
    for (int dip = 0; dip < count_; ++dip) {
      const Coarse left = errors(unknowns_, dip);
      const std::array index = {dip, count_, count_ + 1};
      std::array<Coarse, 3> slopes;
      for (size_t i = 0; i < 3; ++i) {
        Slot nudge{};
        nudge[i] = kNudge;
        slopes[i] = (left - errors(unknowns_, dip, nudge)) / kNudge;
      }
      for (size_t i = 0; i < 3; ++i) {
        pull(index[i]) += slopes[i].dot(left);
        for (size_t j = 0; j < 3; ++j) normal(index[i], index[j]) += slopes[i].dot(slopes[j]);
      }
    }
    cv::Mat1f step;
    cv::solve(normal, pull, step);
    std::vector<float> next(unknowns_.size());
    for (int i = 0; i < count_ + 2; ++i) {
      const int kind = std::max(0, i - count_ + 1);
      next[i] = std::clamp(unknowns_[i] + std::clamp(step(i), -kLongestStep, kLongestStep), kLeast[kind], kMost[kind]);
    }
    return next;
  }

  std::vector<Target> targets_;
  Finisher finisher_;
  int count_;
  std::vector<float> unknowns_;
  double signal_ = 0;
};

}  // namespace

Misfit fit_slots(const std::vector<MeanDip>& dips, const Finish& finish) { return Slots(dips, finish).fit(); }

}  // namespace hairline

#include "measure/development.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "measure/dip_fit.h"
#include "measure/ramp.h"

namespace hairline {
namespace {

/// The chances are assumed, not counted. They say that most photos are cameras' JPEGs, and that a contrast curve
/// seldom comes without sharpening, which is all there is to go by when every crack is under about 2 px.
struct Curve {
  float contrast;
  double flatness;
  double chance_sharpened;
  double chance_unsharpened;
};
constexpr std::array<Curve, 3> kCurves = {{{0, 1, 0.06, 0.2}, {0.5F, 0.5, 0.15, 0.02}, {1, 0, 0.55, 0.02}}};
constexpr std::array<std::pair<float, float>, 5> kAmountsAndRadii = {
    {{0, 1}, {0.3F, 1}, {0.6F, 1}, {1.2F, 0.8F}, {0.6F, 1.8F}}};

struct Candidate {
  double flatness;
  double chance;
  Misfit misfit;
};
using EachCurve = std::array<Candidate, kCurves.size()>;

/// A row for each kind of sharpening.
std::vector<EachCurve> fit_candidates(const std::vector<MeanDip>& dips) {
  std::vector<EachCurve> rows;
  for (const auto& [amount, radius] : kAmountsAndRadii) {
    std::ranges::transform(kCurves, rows.emplace_back().begin(), [&](const Curve& curve) -> Candidate {
      return {.flatness = curve.flatness * (amount > 0 ? 0.9 : 1),
              .chance = amount > 0 ? curve.chance_sharpened / (kAmountsAndRadii.size() - 1) : curve.chance_unsharpened,
              .misfit = fit_slots(dips, {.contrast = curve.contrast, .sharpening = amount, .radius_px = radius})};
    });
  }
  return rows;
}

double least(const EachCurve& row, double Misfit::* kind) {
  return std::ranges::min(row, {}, [&](const Candidate& candidate) { return candidate.misfit.*kind; }).misfit.*kind;
}

/// Multiplies each chance by its likelihood. With noise of unknown size, that is a power of the misfit. Returns how
/// much the dips are worth as evidence, from 0 to 1.
double weigh(std::vector<EachCurve>& rows, double pixels) {
  constexpr double kAmplePixels = 30'000;  // About 1,500 px of crack. Beyond it, errors no longer average out.
  constexpr double kLeastMisfit = 5e-7;
  double best = INFINITY;
  for (const EachCurve& row : rows) best = std::min(best, least(row, &Misfit::together));
  // Where even the best fit is poor, stains and chips shape the dips, and its lead over the rest means little. The
  // tone curve is the fainter sign, and the first to be lost.
  const double error = std::sqrt(best);
  const double amount = std::min(1., pixels / kAmplePixels);
  const double worth = amount / (1 + std::pow(error / 0.01, 6));
  const double sharpening_power = 8 * worth;
  const double curve_power = 14 * amount * ramp(error, 0.006, 0.003);
  const auto ratio = [](double lesser, double misfit) { return (lesser + kLeastMisfit) / (misfit + kLeastMisfit); };
  for (EachCurve& row : rows) {
    const double of_sharpening = std::pow(ratio(best, least(row, &Misfit::together)), sharpening_power);
    for (Candidate& candidate : row)
      candidate.chance *=
          of_sharpening * std::pow(ratio(least(row, &Misfit::apart), candidate.misfit.apart), curve_power);
  }
  return worth;
}

}  // namespace

Development judge_development(const cv::Mat3b& photo, const std::vector<Crack>& cracks) {
  const std::vector<MeanDip> dips = mean_dips(photo, cracks);
  double pixels = 0;
  for (const MeanDip& dip : dips) pixels += cv::sum(dip.counts)[0];
  if (pixels == 0) return {};
  std::vector<EachCurve> rows = fit_candidates(dips);
  const double lean = std::min(1., 2 * weigh(rows, pixels));

  double total = 0;
  double mean = 0;
  double mean_square = 0;
  for (const EachCurve& row : rows) {
    for (const Candidate& candidate : row) {
      total += candidate.chance;
      mean += candidate.chance * candidate.flatness;
      mean_square += candidate.chance * candidate.flatness * candidate.flatness;
    }
  }
  mean /= total;
  mean_square /= total;
  // A photo is usually one or the other, so the likelier is taken, and a compromise only when it is a close call.
  // Good dips that do not plainly show a camera's finish lean to flat, which is the safe side.
  const double flatness = ramp(mean, std::lerp(0.62, 0.2, lean), std::lerp(0.72, 0.6, lean));
  const double deviation = std::sqrt(std::max(0., mean_square - 2 * flatness * mean + flatness * flatness));
  return {.flatness = static_cast<float>(flatness),
          .doubt = static_cast<float>(std::min(2.5 * deviation, std::max(flatness, 1 - flatness)))};
}

}  // namespace hairline

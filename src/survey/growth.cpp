#include "survey/growth.h"

#include <span>

#include "core/statistics.h"

namespace hairline {
namespace {

/// The pictures are compared stretch by stretch, in one scale and at one contrast. So the scales' errors cancel, and so
/// does what a crack's own edges and depth add to a reading. What is left of the camera's part is a share of a pixel
/// and of the width. What light and viewpoint do shows as scatter among the stretches, and does not average out.
Growth widening(std::span<const WidthPair> pairs) {
  constexpr double kErrorPx = 0.28;
  constexpr double kErrorOfCorrection = 0.35;
  constexpr double kErrorShare = 0.03;
  constexpr double kLeastSpreading = 0.25;
  const auto middle = [&](const auto& value_of) {
    std::vector<double> values;
    for (const WidthPair& pair : pairs) values.push_back(std::invoke(value_of, pair));
    return median(values);
  };
  const double amount = middle(&WidthPair::widening);
  const double not_width =
      std::max(0., middle(&WidthPair::stain) * (amount < 0 ? -1 : 1)) + (amount < 0 ? 0 : middle(&WidthPair::lit));
  const double scatter =
      std::hypot(1.5 * middle([&](const WidthPair& pair) { return std::abs(pair.widening - amount); }),
                 kErrorOfCorrection * middle(&WidthPair::correction), not_width);
  const auto of_survey = [&](double WidthPair::* pixel) {
    return std::hypot(kErrorPx * middle(pixel), kErrorShare * middle(&WidthPair::width));
  };
  const double uncertainty = std::hypot(of_survey(&WidthPair::own_pixel), of_survey(&WidthPair::other_pixel), scatter) *
                             std::hypot(1, 1 / static_cast<double>(pairs.size()));
  // A crack that is darker but no broader may only be lit or seen from another side.
  const bool only_darker = middle(&WidthPair::spreading) < kLeastSpreading;
  return {.amount = amount, .uncertainty = only_darker ? std::max(uncertainty, amount) : uncertainty};
}

}  // namespace

Growth find_lengthening(const Counterpart& found, double shared) {
  constexpr double kTipErrorPx = 20;
  constexpr double kLengthError = 0.05;
  const auto of_survey = [&](double pixel) { return std::hypot(kTipErrorPx * pixel, kLengthError * shared); };
  return {.amount = found.length_of(Stretch::kAbsent),
          .uncertainty = std::hypot(of_survey(found.own_pixel), of_survey(found.other_pixel))};
}

std::pair<Growth, const WidthPair*> find_widening(const std::vector<WidthPair>& pairs) {
  constexpr size_t kWindow = 6;
  constexpr double kManyTries = 2;  // The highest of many windows needs a wider interval.
  std::pair best(widening(pairs), &pairs[pairs.size() / 2]);
  if (best.first.is_certain()) return best;
  for (size_t first = 0; first + kWindow <= pairs.size(); first += kWindow / 2) {
    Growth local = widening(std::span(pairs).subspan(first, kWindow));
    local.uncertainty *= kManyTries;
    if (local.is_certain() && (!best.first.is_certain() || local.amount > best.first.amount))
      best = {local, &pairs[first + kWindow / 2]};
  }
  return best;
}

}  // namespace hairline

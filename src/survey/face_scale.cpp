#include "survey/face_scale.h"

#include <algorithm>

#include "camera/scale_sources.h"
#include "core/statistics.h"

namespace hairline {

FaceScale find_face_scale(Survey& survey, const Face& face, const std::optional<FaceScale>& rtk) {
  constexpr double kRegistrationError = 0.01;
  std::vector<std::pair<SurveyPhoto*, FaceScale>> offers;
  for (const size_t member : face.photos) {
    SurveyPhoto& photo = survey.photos[member];
    const auto size = photo.own_scale && photo.on_face ? mm_per_unit(*photo.own_scale, *photo.on_face) : std::nullopt;
    if (size) offers.emplace_back(&photo, FaceScale{*size, photo.own_scale->error, photo.own_scale->source});
  }
  if (offers.empty() && !rtk) return {};

  FaceScale chosen = rtk.value_or(FaceScale{.error = INFINITY});
  if (!offers.empty()) {
    const std::string best =
        std::ranges::min(offers, {}, [](const auto& offer) { return rank_of(offer.second.source); }).second.source;
    std::vector<double> sizes;
    std::vector<double> errors;
    for (const auto& [photo, offer] : offers) {
      if (offer.source != best) continue;
      sizes.push_back(offer.mm_per_unit);
      errors.push_back(offer.error);
    }
    // A source's error is the same in every photo, so it does not shrink with their number. Their scatter does.
    const double scatter = (quantile(sizes, 0.9) - quantile(sizes, 0.1)) / median(sizes) / std::sqrt(sizes.size());
    const FaceScale pooled{median(sizes), std::hypot(median(errors), scatter, kRegistrationError), best};
    if (pooled.error < chosen.error) chosen = pooled;
  }
  // The face now gives each photo its tilt and scale, so what it lacked by itself no longer matters.
  for (const size_t member : face.photos) {
    std::erase_if(survey.photos[member].scale_notes, [](const std::string& note) {
      return !note.starts_with("scales disagree") && !note.starts_with("the camera file");
    });
  }
  for (const auto& [photo, offer] : offers) {
    const double excess = offer.mm_per_unit / chosen.mm_per_unit - 1;
    if (std::abs(excess) <= offer.error + std::min(chosen.error, offer.error + kRegistrationError)) continue;
    photo->scale_notes.push_back(
        std::format("scales disagree: its own, from {}, is {:+.0f} % against its face's, from {}, which was used",
                    offer.source, 100 * excess, chosen.source));
  }
  return chosen;
}

}  // namespace hairline

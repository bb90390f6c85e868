#include "survey/face_scale.h"

#include <algorithm>

#include "camera/scale_sources.h"
#include "core/statistics.h"

namespace hairline {
namespace {

constexpr double kRegistrationError = 0.01;

/// What one photo's own scale makes of the face's unit.
using Offer = std::pair<SurveyPhoto*, FaceScale>;

/// The middle of the offers from the best kind of source. Empty unless most of them are near it: where one --gsd is
/// given for photos and their smaller copies, it would be right for neither.
std::optional<FaceScale> pool(const std::vector<Offer>& offers) {
  constexpr double kNear = 0.25;
  if (offers.empty()) return std::nullopt;
  const std::string best =
      std::ranges::min(offers, {}, [](const Offer& offer) { return rank_of(offer.second.source); }).second.source;
  std::vector<double> sizes;
  std::vector<double> errors;
  for (const auto& [photo, offer] : offers) {
    if (offer.source != best) continue;
    sizes.push_back(offer.mm_per_unit);
    errors.push_back(offer.error);
  }
  const double middle = median(sizes);
  const double error = median(errors);
  const auto is_near = [&](double size) { return std::abs(size / middle - 1) < std::max(kNear, error); };
  if (2 * std::ranges::count_if(sizes, is_near) <= std::ssize(sizes)) return std::nullopt;
  // A source's error is the same in every photo, so it does not shrink with their number. Their scatter does.
  const double scatter = (quantile(sizes, 0.9) - quantile(sizes, 0.1)) / middle / std::sqrt(sizes.size());
  return FaceScale{middle, std::hypot(error, scatter, kRegistrationError), best};
}

void withdraw(const std::vector<Offer>& offers) {
  const auto [least, most] = std::ranges::minmax(offers, {}, [](const Offer& o) { return o.second.mm_per_unit; });
  const std::string note = std::format(
      "the scales of {} and {} differ {:.1f} times, and no majority settles it; give --marker or --known-length, or "
      "leave one kind out",
      least.first->file.name, most.first->file.name, most.second.mm_per_unit / least.second.mm_per_unit);
  for (const auto& [photo, offer] : offers) {
    photo->own_scale.reset();
    photo->scale_notes = {note};
  }
}

}  // namespace

FaceScale find_face_scale(Survey& survey, const Face& face, const std::optional<FaceScale>& rtk) {
  std::vector<Offer> offers;
  for (const size_t member : face.photos) {
    SurveyPhoto& photo = survey.photos[member];
    const auto size = photo.own_scale && photo.on_face ? mm_per_unit(*photo.own_scale, *photo.on_face) : std::nullopt;
    if (size) offers.emplace_back(&photo, FaceScale{*size, photo.own_scale->error, photo.own_scale->source});
  }
  const std::optional<FaceScale> pooled = pool(offers);
  if (!pooled && !rtk) {
    if (!offers.empty()) withdraw(offers);
    return {};
  }
  FaceScale chosen = pooled && (!rtk || pooled->error < rtk->error) ? *pooled : *rtk;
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

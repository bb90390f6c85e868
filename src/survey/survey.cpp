#include "survey/survey.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace hairline {

std::string to_string(Status status) {
  constexpr std::array kNames = {"ok", "low-quality", "too-coarse", "skipped", "unreadable"};
  return kNames.at(static_cast<size_t>(status));
}

Surface SurveyPhoto::best_surface() const {
  if (on_face && on_face->metric()) return *on_face;
  return own_scale ? flat_surface(*own_scale) : pixel_surface();
}

void SurveyPhoto::mark(Status worse, std::string reason) {
  status = std::max(status, worse);
  reasons.push_back(std::move(reason));
}

std::optional<size_t> Survey::find_photo(const PhotoLines& named) const {
  std::vector<size_t> found;
  for (size_t i = 0; i < photos.size(); ++i) {
    if (photos[i].fingerprint != named.fingerprint || !photos[i].inspected()) continue;
    if (photos[i].file.name == named.photo) return i;
    found.push_back(i);
  }
  // Copies of one file in two elements can be told apart by name alone.
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

std::string Survey::draft_reason() const {
  if (!review) return "not reviewed";
  const auto waiting =
      std::ranges::count_if(cracks, [](const SurveyCrack& crack) { return crack.review.verdict == Verdict::kNone; });
  if (waiting > 0) return std::format("{} of {} not reviewed", waiting, count_of(cracks.size(), "crack"));
  // A rejection that finds nothing to reject has left nothing wrong in the report.
  const auto lost = std::ranges::count_if(review->decisions, [](const Decision& decision) {
    return !decision.failure.empty() && decision.action != Action::kReject &&
           decision.action != Action::kRejectRegion && decision.action != Action::kNumber;
  });
  if (lost > 0) return std::format("{} could not be applied", count_of(lost, "decision"));
  return review->carried ? "its decisions were carried from an earlier inspection" : "";
}

Face& Survey::add_face(FaceKind kind, std::vector<size_t> members) {
  for (const size_t member : members) photos[member].face = faces.size();
  return faces.emplace_back(std::format("F{}", faces.size() + 1), kind, std::move(members));
}

}  // namespace hairline

#include "survey/poses.h"

#include <algorithm>
#include <map>

#include "camera/depth.h"
#include "core/parallel.h"
#include "core/text.h"
#include "survey/face_scale.h"

namespace hairline {
namespace {

using Posed = std::vector<std::pair<size_t, const PosedPhoto*>>;

/// Reconstructions name photos from another folder than ours, and sometimes without the extension.
Posed match_names(const Survey& survey, const Reconstruction& reconstruction) {
  std::multimap<std::string, size_t> by_stem;
  for (size_t i = 0; i < survey.photos.size(); ++i) {
    const SurveyPhoto& photo = survey.photos[i];
    if (photo.inspected() && !photo.face) by_stem.emplace(lower_case(photo.file.path.stem().string()), i);
  }
  std::map<size_t, const PosedPhoto*> found;
  for (const PosedPhoto& posed : reconstruction.photos) {
    std::string name = posed.name;
    std::ranges::replace(name, '\\', '/');
    auto [first, last] = by_stem.equal_range(lower_case(fs::path(name).filename().string()));
    if (first == last) std::tie(first, last) = by_stem.equal_range(lower_case(fs::path(name).stem().string()));
    std::vector<size_t> candidates;
    for (auto entry = first; entry != last; ++entry) {
      const bool only = std::next(first) == last;
      if (only || fs::absolute(survey.photos[entry->second].file.path).string().ends_with("/" + name))
        candidates.push_back(entry->second);
    }
    if (first != last && (candidates.size() != 1 || !found.emplace(candidates[0], &posed).second)) {
      throw Error("the reconstruction's '{}' cannot be told from another photo of that name; inspect its photos alone",
                  posed.name);
    }
  }
  return {found.begin(), found.end()};
}

Surface surface_of(const SurveyPhoto& photo, const PosedPhoto& posed, const Reconstruction& reconstruction) {
  // Most programs ignore the EXIF rotation. One that obeyed it has recorded the upright shape.
  Orientation orientation(photo.metadata.orientation);
  const auto fits = [&](cv::Size size) {
    return std::abs(size.aspectRatio() / posed.camera.size.aspectRatio() - 1) < 0.01;
  };
  if (!fits(orientation.turned(photo.result.size))) orientation = Orientation(1);
  const cv::Size stored = orientation.turned(photo.result.size);
  if (!fits(stored)) {
    throw Error("{} is {} x {}, but the reconstruction has it as {} x {}", photo.file.path, stored.width, stored.height,
                posed.camera.size.width, posed.camera.size.height);
  }
  const Camera camera = posed.camera.rescaled(1. * stored.width / posed.camera.size.width, stored);
  return reconstructed_surface(reconstruction, posed, camera.upright(orientation), posed.pose.upright(orientation));
}

Surface in_unit(const Surface& surface, const FaceScale& unit) {
  const auto at = [surface, factor = unit.mm_per_unit](cv::Point2d pixel) {
    auto spot = surface.at(pixel);
    if (spot) *spot = {spot->point * factor, spot->stretch * factor, spot->off_square_deg, spot->slack * factor};
    return spot;
  };
  return {.at = at,
          .error_at = [surface, unit](cv::Point2d pixel) { return std::hypot(surface.error_at(pixel), unit.error); },
          .scale_source = unit.source};
}

std::optional<Georeference> georeference(const Survey& survey, const Posed& posed, bool rtk_only) {
  std::vector<cv::Vec3d> centres;
  std::vector<GeoPosition> positions;
  for (const auto& [index, photo] : posed) {
    const Metadata& metadata = survey.photos[index].metadata;
    if (!metadata.position || !metadata.position->altitude_m || (rtk_only && !metadata.rtk)) continue;
    centres.push_back(photo->pose.centre());
    positions.push_back(*metadata.position);
  }
  return fit_georeference(centres, positions);
}

void place(Survey& survey, const Reconstruction& reconstruction, const Posed& posed) {
  constexpr double kRtkErrorM = 0.03;
  std::string& note = survey.pose_notes.emplace_back(
      std::format("The reconstruction has poses for {}", count_of(posed.size(), "photo")));
  if (const auto error = reprojection_error(reconstruction))
    note += std::format("; its points reproject within {:.2f} px on average", *error);
  const auto by_rtk = georeference(survey, posed, true);
  if (by_rtk) note += std::format("; its cameras are within {:.3f} m of their RTK positions", by_rtk->worst_miss_m);
  note += reconstruction.points.empty() ? ". It has no points, so it gives no depth and was not used." : ".";
  if (reconstruction.points.empty()) return;

  std::vector<size_t> members;
  for (const auto& entry : posed) members.push_back(entry.first);
  Face& face = survey.add_face(FaceKind::kReconstructed, members);
  parallel_for(posed.size(), [&](size_t i) {
    SurveyPhoto& photo = survey.photos[posed[i].first];
    photo.on_face = surface_of(photo, *posed[i].second, reconstruction);
  });
  std::optional<FaceScale> rtk;
  if (by_rtk && by_rtk->spread_m > 10 * (by_rtk->worst_miss_m + kRtkErrorM)) {
    rtk = {.mm_per_unit = 1000 * by_rtk->metres_per_unit,
           .error = (by_rtk->worst_miss_m + kRtkErrorM) / by_rtk->spread_m,
           .source = "rtk"};
  }
  const FaceScale unit = find_face_scale(survey, face, rtk);
  face.scale_source = unit.source;
  for (const size_t member : members) survey.photos[member].on_face = in_unit(*survey.photos[member].on_face, unit);
  face.georeference = by_rtk ? by_rtk : georeference(survey, posed, false);
  if (face.georeference) face.georeference->metres_per_unit /= unit.mm_per_unit;
  if (face.georeference && !face.georeference->oriented) face.georeference.reset();
}

}  // namespace

void place_by_poses(Survey& survey, const std::vector<Reconstruction>& reconstructions) {
  for (const Reconstruction& reconstruction : reconstructions) {
    if (const Posed posed = match_names(survey, reconstruction); !posed.empty()) place(survey, reconstruction, posed);
  }
  if (!reconstructions.empty() && survey.pose_notes.empty())
    throw Error("the reconstruction names none of the inspected photos");
}

}  // namespace hairline

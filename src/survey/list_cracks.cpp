#include "survey/list_cracks.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/parallel.h"
#include "survey/merge.h"
#include "survey/shots.h"

namespace hairline {
namespace {

double share_of_stations(const MeasuredCrack& crack, const std::function<bool(cv::Point2f)>& test) {
  double passed = 0;
  double count = 0;
  for (const std::vector<Station>& branch : crack.branches) {
    for (size_t i = 0; i < branch.size(); i += 4, ++count) passed += test(branch[i].point) ? 1 : 0;
  }
  return passed / count;
}

/// A marker's pattern is not damage, nor is its white border, which is one cell wide: a sixth of its side at most.
bool lies_on_marker(const MeasuredCrack& crack, const std::vector<Polyline>& markers) {
  return std::ranges::any_of(markers, [&](const Polyline& corners) {
    const double margin = cv::norm(corners[0] - corners[1]) / 5;
    return share_of_stations(
               crack, [&](cv::Point2f point) { return cv::pointPolygonTest(corners, point, true) > -margin; }) == 1;
  });
}

bool lies_off_plane(const MeasuredCrack& crack, const std::vector<TiePoint>& ties) {
  const auto among_parallax = [&](cv::Point2f point) {
    const auto distance = [point](const TiePoint& tie) { return (tie.pixel - point).dot(tie.pixel - point); };
    std::vector<TiePoint> nearest(std::min<size_t>(7, ties.size()));
    std::ranges::partial_sort_copy(ties, nearest, {}, distance, distance);
    return std::ranges::count(nearest, false, &TiePoint::on_plane) >= 3;
  };
  return share_of_stations(crack, among_parallax) > 0.15;
}

/// A crack measured in its own photo alone.
SurveyCrack by_itself(const Survey& survey, Sighting sighting, bool off_plane) {
  const SurveyPhoto& photo = survey.photos[sighting.photo];
  SurveyCrack crack{.sightings = {sighting},
                    .may_repeat = !photo.face || survey.faces[*photo.face].photos.size() > 1 || !photo.on_face};
  // A marker or a known length lies on the plane, and says nothing of what is off it.
  if (photo.own_scale && !(off_plane && photo.own_scale->ruler)) {
    crack.lines = lay_on_surface(survey.shape_of(sighting), flat_surface(*photo.own_scale), sighting.photo);
    if (crack.lines.empty()) crack.notes.emplace_back("seen too obliquely to measure in millimetres");
  }
  if (crack.lines.empty()) {
    crack.lines = lay_on_surface(survey.shape_of(sighting), pixel_surface(), sighting.photo);
  } else {
    crack.scale_source = photo.own_scale->source;
  }
  const FaceKind kind = photo.face ? survey.faces[*photo.face].kind : FaceKind::kFlat;
  if (off_plane || kind == FaceKind::kNotFlat) crack.notes.emplace_back("not on a flat face, so its scale is rough");
  if (kind == FaceKind::kReconstructed) crack.notes.emplace_back("the reconstruction has no points near it");
  if (crack.may_repeat) crack.notes.emplace_back("may repeat");
  return crack;
}

struct PhotoCracks {
  std::vector<SurveyCrack> apart;
  std::vector<Sighting> on_face;
  std::vector<CrackView> views;
  std::vector<bool> off_plane;
};

PhotoCracks lay_out(const Survey& survey, size_t index) {
  constexpr int kEdgePx = 50;
  const SurveyPhoto& photo = survey.photos[index];
  PhotoCracks cracks;
  for (size_t i = 0; photo.inspected() && i < photo.result.cracks.size(); ++i) {
    const MeasuredCrack& shape = photo.result.cracks[i];
    if (lies_on_marker(shape, photo.markers)) continue;
    const cv::Rect inner(kEdgePx, kEdgePx, photo.result.size.width - 2 * kEdgePx,
                         photo.result.size.height - 2 * kEdgePx);
    CrackView view{.softness = min_width_px(photo.result.quality) / kMinWidthPx,
                   .edge_share = share_of_stations(shape, [&](cv::Point point) { return !inner.contains(point); })};
    if (photo.on_face) view.lines = lay_on_surface(shape, *photo.on_face, index);
    if (view.lines.empty()) {
      cracks.apart.push_back(by_itself(survey, {index, i}, false));
      continue;
    }
    cracks.on_face.push_back({index, i});
    cracks.views.push_back(std::move(view));
    cracks.off_plane.push_back(lies_off_plane(shape, photo.tie_points));
  }
  return cracks;
}

void merge_face(Survey& survey, size_t face, std::vector<PhotoCracks>& of_photos) {
  PhotoCracks all;
  for (const size_t photo : survey.faces[face].photos) {
    std::ranges::copy(of_photos[photo].on_face, std::back_inserter(all.on_face));
    std::ranges::move(of_photos[photo].views, std::back_inserter(all.views));
    std::ranges::copy(of_photos[photo].off_plane, std::back_inserter(all.off_plane));
  }
  for (MergedCrack& merged : merge_views(std::move(all.views))) {
    SurveyCrack crack{.lines = std::move(merged.lines), .face = face, .scale_source = survey.faces[face].scale_source};
    for (const size_t view : merged.views) crack.sightings.push_back(all.on_face[view]);
    double off_plane = 0;
    double seen = 0;
    for (const size_t view : merged.views) {
      for (const auto& branch : survey.shape_of(all.on_face[view]).branches) {
        seen += length(centreline(branch));
        off_plane += all.off_plane[view] ? length(centreline(branch)) : 0;
      }
    }
    if (off_plane <= 0.02 * seen) {
      survey.cracks.push_back(std::move(crack));
      continue;
    }
    // What stays on the plane is only part of this crack, and would pass for the whole.
    for (const Sighting sighting : crack.sightings)
      of_photos[sighting.photo].apart.push_back(by_itself(survey, sighting, true));
  }
}

/// A zoom frame that could not be placed with its wide one shows the same cracks again.
void flag_unplaced_zooms(Survey& survey) {
  std::set<size_t> apart;
  for (const Shot& shot : find_shots(survey)) {
    if (survey.photos[shot.wide].face != survey.photos[shot.zoom].face) apart.insert(shot.zoom);
  }
  const auto is_apart = [&](Sighting sighting) { return apart.contains(sighting.photo); };
  for (SurveyCrack& crack : survey.cracks) {
    if (crack.may_repeat || std::ranges::none_of(crack.sightings, is_apart)) continue;
    crack.may_repeat = true;
    crack.notes.emplace_back("may repeat");
  }
}

}  // namespace

void list_cracks(Survey& survey) {
  std::vector<PhotoCracks> of_photos(survey.photos.size());
  parallel_for(of_photos.size(), [&](size_t i) { of_photos[i] = lay_out(survey, i); });
  for (size_t face = 0; face < survey.faces.size(); ++face) merge_face(survey, face, of_photos);
  for (PhotoCracks& cracks : of_photos) std::ranges::move(cracks.apart, std::back_inserter(survey.cracks));
  flag_unplaced_zooms(survey);
  for (size_t i = 0; i < survey.cracks.size(); ++i) survey.cracks[i].id = i + 1;
  size_cracks(survey);
}

SurveyCrack lay_sighting(const Survey& survey, Sighting sighting) {
  const SurveyPhoto& photo = survey.photos[sighting.photo];
  if (!photo.on_face || lies_off_plane(survey.shape_of(sighting), photo.tie_points))
    return by_itself(survey, sighting, photo.on_face.has_value());
  SurveyCrack crack{.sightings = {sighting},
                    .lines = lay_on_surface(survey.shape_of(sighting), *photo.on_face, sighting.photo),
                    .face = photo.face,
                    .scale_source = survey.faces[*photo.face].scale_source};
  return crack.lines.empty() ? by_itself(survey, sighting, false) : crack;
}

void size_cracks(Survey& survey) {
  for (SurveyPhoto& photo : survey.photos) photo.crack_count = 0;
  for (std::vector<SurveyCrack>* cracks : {&survey.cracks, &survey.rejected}) {
    parallel_for(cracks->size(), [&](size_t i) { (*cracks)[i].size = dimensions_of((*cracks)[i].lines); });
    for (SurveyCrack& crack : *cracks) {
      std::set<size_t> photos;
      for (const Sighting sighting : crack.sightings) photos.insert(sighting.photo);
      for (const size_t photo : photos) survey.photos[photo].crack_count += cracks == &survey.cracks ? 1 : 0;
      crack.views = photos.size();
    }
  }
}

}  // namespace hairline

#include "pipeline/simulate_job.h"

#include "camera/calibration_file.h"
#include "camera/reconstruction.h"
#include "core/files.h"
#include "core/json.h"
#include "core/parallel.h"
#include "media/exif_writer.h"
#include "media/photo.h"
#include "media/photo_files.h"
#include "report/csv.h"
#include "synth/ageing.h"
#include "synth/paths.h"
#include "synth/shot.h"

namespace hairline {
namespace {

constexpr double kSensorWidthMm = 13.2;

/// What sets one flight over a wall apart from another.
struct Outing {
  std::string model = "Simulated";
  double focal_mm = 12;
  Optics optics;
  uint64_t seed = 0;
  std::vector<std::string> changes;  ///< Of each crack since the flight before, if there was one.
};

/// The place on the wall that the photo of a column and row is aimed at.
cv::Point2d target_of(const SimulateOptions& options, cv::Point2d position) {
  const cv::Point2d shifted = position * (1 - options.overlap) + cv::Point2d(0.5, 0.5);
  return cv::Point2d(shifted.x * options.pixels.width, shifted.y * options.pixels.height) * options.gsd_mm;
}

Wall build_wall(const SimulateOptions& options, Random& random) {
  const cv::Size2d footprint = cv::Size2d(options.pixels) * options.gsd_mm;
  const cv::Size2d size = cv::Size2d(target_of(options, cv::Point(options.photos) - cv::Point(1, 1))) + footprint / 2.;
  Wall wall = make_wall(size, options.gsd_mm, random);
  if (!options.texture.empty()) {
    for (const PhotoFile& file : find_photos({options.texture})) wall.photos.push_back(read_photo(file.path));
  }
  wall.section = Section(options.shape == "pier"     ? Shape::kPier
                         : options.shape == "girder" ? Shape::kGirder
                                                     : Shape::kFlat,
                         size, footprint);
  wall.lime_filled = options.lime_filled;
  add_cracks(wall, options.cracks, options.min_width_mm, options.max_width_mm, random);
  if (options.marker_mm > 0)
    wall.marker_mm = {options.marker_mm / 2, options.marker_mm / 2, options.marker_mm, options.marker_mm};
  return wall;
}

Json crack_truth(size_t id, const CrackTruth& truth) {
  return {{"id", id},
          {"x_mm", rounded(truth.widest_at.x, 1)},
          {"y_mm", rounded(truth.widest_at.y, 1)},
          {"length_mm", rounded(truth.length_mm, 1)},
          {"width_mm", rounded(truth.width_mm, 4)},
          {"width_max_mm", rounded(truth.width_max_mm, 4)}};
}

Json photo_truth(const std::string& name, const Shot& shot, const Pose& pose) {
  Json cracks = Json::array();
  for (const auto& [index, strokes] : shot.cracks) {
    Json lines = Json::array();
    for (const Stroke& stroke : strokes) {
      if (!stroke.points.empty()) lines.push_back(polyline_json(stroke.points));
    }
    if (!lines.empty()) cracks.push_back({{"id", index + 1}, {"branches_px", lines}});
  }
  return {
      {"photo", name}, {"rotation", pose.rotation.val}, {"translation_mm", pose.translation.val}, {"cracks", cracks}};
}

/// What structure from motion would give: points with a little noise, in a unit of its own.
Reconstruction reconstruct(const Wall& wall, std::vector<PosedPhoto> photos, Random& random) {
  constexpr double kMmPerUnit = 137;
  constexpr double kPointsInAPhoto = 2000;
  const double pixel = wall.mm_per_texel;
  const cv::Size size = photos[0].camera.size;
  Reconstruction result;
  for (auto left = static_cast<int64_t>(kPointsInAPhoto * wall.size_mm.area() / (pixel * pixel * size.area()));
       left > 0; --left) {
    const cv::Point2d place = random_point(wall.size_mm / pixel, random) * pixel;
    for (PosedPhoto& photo : photos) {
      const auto seen = pixel_from_wall(wall, photo.camera, photo.pose, place);
      if (seen && cv::Rect({}, size).contains(*seen)) photo.observations.push_back({*seen, result.points.size()});
    }
    const cv::Vec3d noise = cv::Point3d{random.normal(0.3F), random.normal(0.3F), random.normal(0.8F)} * pixel;
    result.points.push_back((wall.section.point(place) + noise) / kMmPerUnit);
  }
  for (PosedPhoto& photo : photos) photo.pose.translation /= kMmPerUnit;
  result.photos = std::move(photos);
  return result;
}

void write_truth(const fs::path& output, const Wall& wall, double distance_mm, const std::vector<Json>& photos,
                 const std::vector<std::string>& changes) {
  Json truth = {{"wall_mm", {wall.size_mm.width, wall.size_mm.height}},
                {"distance_mm", distance_mm},
                {"cracks", Json::array()},
                {"photos", photos}};
  Json header = crack_truth(0, {});
  if (!changes.empty()) header["change"] = "";
  std::string csv = csv_header(header);
  for (size_t i = 0; i < wall.cracks.size(); ++i) {
    Json& entry = truth["cracks"].emplace_back(crack_truth(i + 1, truth_of(wall, wall.cracks[i])));
    if (!changes.empty()) entry["change"] = changes[i];
    csv += csv_line(entry);
    for (const Stroke& stroke : wall.cracks[i])
      entry["branches"].push_back({{"points_mm", polyline_json(stroke.points)}, {"widths_mm", stroke.widths}});
  }
  write_file(output / "truth.csv", csv);
  write_file(output / "truth.json", to_text(truth) + "\n");
}

/// Returns the camera's distance.
double fly(const Wall& wall, const SimulateOptions& options, const Outing& outing, Random& random,
           const Progress& progress) {
  const FolderLock lock(options.output, {"masks"});
  const double px_per_mm = std::max(options.pixels.width, options.pixels.height) / kSensorWidthMm;
  Camera camera = Camera::ideal(options.pixels, outing.focal_mm * px_per_mm, 0.001);
  camera.distortion[0] = options.distortion;
  const double distance_mm = options.gsd_mm * camera.focal.x;
  const Metadata metadata{.make = "Hairline",
                          .model = outing.model,
                          .recorded_size = options.pixels,
                          .focal_mm = outing.focal_mm,
                          .sensor_px_per_mm = px_per_mm};

  std::vector<Json> truths(options.photos.area());
  std::vector<PosedPhoto> posed(truths.size());
  parallel_for(truths.size(), "Rendering", progress, [&](size_t i) {
    Random own{outing.seed, i};
    const auto stray = [&](double deviation) {
      return options.jitter * deviation * std::clamp(own.normal(), -2.F, 2.F);
    };
    const int index = static_cast<int>(i);
    const cv::Point2d target =
        target_of(options, cv::Point2d(cv::Point(index % options.photos.width, index / options.photos.width)) +
                               cv::Point2d{stray(0.08), stray(0.08)});
    const cv::Point2d tilt{wall.section.turn_deg(target) + stray(3), options.tilt_deg + stray(3)};
    const double roll = stray(2);
    const Pose pose = aim_at(wall.section.point(target), distance_mm * (1 + stray(0.04)), tilt, roll);
    Optics optics = outing.optics;
    optics.exposure *= static_cast<float>(std::exp(stray(0.15)));
    const Shot shot = shoot(wall, camera, pose, optics, own);
    posed[i] = {.name = std::format("wall-{:04}.jpg", i + 1), .camera = camera, .pose = pose};
    write_file(options.output / "photos" / posed[i].name, with_exif(encode_image(shot.photo, ".jpg", 92), metadata));
    write_image((options.output / "masks" / posed[i].name).replace_extension(".png"), shot.mask);
    truths[i] = photo_truth(posed[i].name, shot, pose);
  });
  write_calibration(options.output / "camera.yml",
                    {.camera = camera, .model = metadata.model, .focal_mm = outing.focal_mm});
  write_truth(options.output, wall, distance_mm, truths, outing.changes);
  if (options.poses) {
    const Reconstruction reconstruction = reconstruct(wall, posed, random);
    write_colmap(options.output / "colmap", reconstruction);
    write_opensfm(options.output / "opensfm/reconstruction.json", reconstruction);
  }
  return distance_mm;
}

/// Covers the same wall from another distance, with a wider and softer lens, a noisier sensor, and other light.
void fly_again(const WallHistory& history, const SimulateOptions& first, Random& random, const Progress& progress) {
  SimulateOptions options = first;
  options.output = first.output / "later";
  options.gsd_mm = first.later_gsd_mm > 0 ? first.later_gsd_mm : 1.25 * first.gsd_mm;
  const auto photos_for = [&](double wall_mm, int pixels) {
    return 1 + std::max(0, cvCeil((wall_mm / (pixels * options.gsd_mm) - 1) / (1 - options.overlap) - 0.05));
  };
  options.photos = {photos_for(history.later.size_mm.width, options.pixels.width),
                    photos_for(history.later.size_mm.height, options.pixels.height)};
  const float warmth = 0.12F * random.sign();
  const Optics optics{.exposure = std::exp(0.4F * random.sign()),
                      .tint = {1 - warmth, 1, 1 + warmth},
                      .blur_px = static_cast<float>(first.blur_px + 0.2),
                      .noise = 0.02F};
  fly(history.later, options,
      {.model = "Simulated wide", .focal_mm = 8.8, .optics = optics, .seed = random.next(), .changes = history.changes},
      random, progress);
}

}  // namespace

double simulate(const SimulateOptions& options, const Progress& progress) {
  if (options.min_width_mm > options.max_width_mm) throw UsageError("--min-width is more than --max-width");
  if (options.max_width_mm > 500 * options.gsd_mm) throw UsageError("--max-width is over 500 pixels; check --gsd");
  if (options.later_gsd_mm > 0 &&
      (!options.later || std::abs(std::log2(options.later_gsd_mm / options.gsd_mm)) > 2.001))
    throw UsageError("--later-gsd needs --later, and must be within four times --gsd");
  if (fs::exists(options.output) && !fs::is_empty(options.output))
    throw Error("{} is not empty; simulate into a new folder", options.output);
  const Outing outing{.optics = {.blur_px = static_cast<float>(options.blur_px), .finished = !options.plain_gamma},
                      .seed = static_cast<uint64_t>(options.seed)};
  Random random{outing.seed};
  const Wall wall = build_wall(options, random);
  if (!options.later) return fly(wall, options, outing, random, progress);
  const WallHistory history = age_wall(wall, *options.later, random);
  const double distance_mm = fly(history.earlier, options, outing, random, progress);
  fly_again(history, options, random, progress);
  return distance_mm;
}

}  // namespace hairline

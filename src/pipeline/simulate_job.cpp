#include "pipeline/simulate_job.h"

#include "camera/calibration_file.h"
#include "core/files.h"
#include "core/json.h"
#include "core/parallel.h"
#include "media/exif_writer.h"
#include "media/photo.h"
#include "media/photo_files.h"
#include "report/csv.h"
#include "synth/shot.h"

namespace hairline {
namespace {

constexpr double kFocalMm = 12;
constexpr double kSensorWidthMm = 13.2;

Json crack_truth(size_t id, const CrackTruth& truth) {
  return {{"id", id},
          {"x_mm", rounded(truth.widest_at.x, 1)},
          {"y_mm", rounded(truth.widest_at.y, 1)},
          {"length_mm", rounded(truth.length_mm, 1)},
          {"width_mm", rounded(truth.width_mm, 4)},
          {"width_max_mm", rounded(truth.width_max_mm, 4)}};
}

Json photo_truth(const std::string& name, const Wall& wall, const Camera& camera, const Pose& pose) {
  Json cracks = Json::array();
  for (size_t i = 0; i < wall.cracks.size(); ++i) {
    Json lines = Json::array();
    bool visible = false;
    for (const Stroke& stroke : project(wall.cracks[i], camera, pose)) {
      lines.push_back(polyline_json(stroke.points));
      for (const cv::Point2f point : stroke.points) visible = visible || cv::Rect({}, camera.size).contains(point);
    }
    if (visible) cracks.push_back({{"id", i + 1}, {"branches_px", lines}});
  }
  return {
      {"photo", name}, {"rotation", pose.rotation.val}, {"translation_mm", pose.translation.val}, {"cracks", cracks}};
}

void write_truth(const fs::path& output, const Wall& wall, double distance_mm, const std::vector<Json>& photos) {
  Json truth = {{"wall_mm", {wall.size_mm.width, wall.size_mm.height}},
                {"distance_mm", distance_mm},
                {"cracks", Json::array()},
                {"photos", photos}};
  std::string csv = csv_header(crack_truth(0, {}));
  for (size_t i = 0; i < wall.cracks.size(); ++i) {
    Json& entry = truth["cracks"].emplace_back(crack_truth(i + 1, truth_of(wall, wall.cracks[i])));
    csv += csv_line(entry);
    for (const Stroke& stroke : wall.cracks[i])
      entry["branches"].push_back({{"points_mm", polyline_json(stroke.points)}, {"widths_mm", stroke.widths}});
  }
  write_file(output / "truth.csv", csv);
  write_file(output / "truth.json", to_text(truth) + "\n");
}

}  // namespace

double simulate(const SimulateOptions& options, const Progress& progress) {
  if (options.min_width_mm > options.max_width_mm) throw UsageError("--min-width is more than --max-width");
  if (options.max_width_mm > 500 * options.gsd_mm) throw UsageError("--max-width is over 500 pixels; check --gsd");
  if (fs::exists(options.output) && !fs::is_empty(options.output)) {
    throw Error("{} is not empty; simulate into a new folder", options.output);
  }
  const FolderLock lock(options.output, {"masks"});
  const double px_per_mm = options.pixels.width / kSensorWidthMm;
  Camera camera = Camera::ideal(options.pixels, kFocalMm * px_per_mm, 0.001);
  camera.distortion[0] = options.distortion;
  const double distance_mm = options.gsd_mm * camera.focal.x;
  const cv::Size2d footprint = cv::Size2d(options.pixels) * options.gsd_mm;
  const auto target = [&](cv::Point2d position) {
    const cv::Point2d shifted = position * (1 - options.overlap) + cv::Point2d(0.5, 0.5);
    return cv::Point2d(shifted.x * footprint.width, shifted.y * footprint.height);
  };

  const auto seed = static_cast<uint64_t>(options.seed);
  Random random{seed};
  Wall wall = make_wall(cv::Size2d(target(cv::Point(options.photos) - cv::Point(1, 1))) + footprint / 2.,
                        options.gsd_mm, random);
  if (!options.texture.empty()) {
    std::vector<cv::Mat3b> photos;
    for (const PhotoFile& file : find_photos({options.texture})) photos.push_back(read_photo(file.path));
    cover_with(wall, photos, random);
  }
  wall.lime_filled = options.lime_filled;
  add_cracks(wall, options.cracks, options.min_width_mm, options.max_width_mm, random);
  if (options.marker_mm > 0)
    wall.marker_mm = {options.marker_mm / 2, options.marker_mm / 2, options.marker_mm, options.marker_mm};

  const Metadata metadata{.make = "Hairline",
                          .model = "Simulated",
                          .recorded_size = options.pixels,
                          .focal_mm = kFocalMm,
                          .sensor_px_per_mm = px_per_mm};
  const Optics optics{.blur_px = static_cast<float>(options.blur_px), .finished = !options.plain_gamma};
  std::vector<Json> photos(options.photos.area());
  parallel_for(photos.size(), "Rendering", progress, [&](size_t i) {
    const int index = static_cast<int>(i);
    const Pose pose = aim_at(target(cv::Point(index % options.photos.width, index / options.photos.width)), distance_mm,
                             {0, options.tilt_deg});
    Random noise{seed, i};
    const Shot shot = shoot(wall, camera, pose, optics, noise);
    const std::string stem = std::format("wall-{:04}", i + 1);
    write_file(options.output / "photos" / (stem + ".jpg"), with_exif(encode_image(shot.photo, ".jpg", 92), metadata));
    write_image(options.output / "masks" / (stem + ".png"), shot.mask);
    photos[i] = photo_truth(stem + ".jpg", wall, camera, pose);
  });
  write_calibration(options.output / "camera.yml", {.camera = camera, .model = metadata.model, .focal_mm = kFocalMm});
  write_truth(options.output, wall, distance_mm, photos);
  return distance_mm;
}

}  // namespace hairline

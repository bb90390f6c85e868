// OpenSfM gives a camera in units of the picture's longer side, from its middle. OpenDroneMap's poses are not in the
// east-north-up frame that `reference_lla` suggests, so that is ignored and the photos' own positions are used.

#include <opencv2/calib3d.hpp>

#include "camera/reconstruction.h"
#include "core/files.h"
#include "core/json_input.h"

namespace hairline {
namespace {

cv::Vec3d vector_of(const nlohmann::json& list) {
  const cv::Vec3d vector(list.at(0), list.at(1), list.at(2));
  if (list.size() != 3 || cv::norm(vector) > 1e15)
    throw Error("{} is not three numbers with decimal points", list.dump().substr(0, 60));
  return vector;
}

Camera camera_of(const nlohmann::json& entry) {
  const std::string type = entry.value("projection_type", "perspective");
  if (type != "perspective" && type != "brown" && type != "radial" && type != "simple_radial") {
    throw Error("'{}' cameras are not supported", type.substr(0, 40));
  }
  const cv::Size2d size(entry.at("width"), entry.at("height"));
  const double side = std::max(size.width, size.height);
  const double focal = entry.at(entry.contains("focal") ? "focal" : "focal_x");
  const cv::Point2d focal_px = cv::Point2d(focal, entry.value("focal_y", focal)) * side;
  if (!is_plausible(size, focal_px)) throw Error("{}", kImplausibleCamera);
  Camera camera = Camera::ideal(size, focal_px.x);
  camera.focal = focal_px;
  camera.centre += cv::Point2d(entry.value("c_x", 0.), entry.value("c_y", 0.)) * side;
  int i = 0;
  for (const char* key : {"k1", "k2", "p1", "p2", "k3"}) camera.distortion[i++] = entry.value(key, 0.);
  return camera;
}

std::vector<Reconstruction> parse_opensfm(std::string_view text) {
  check_json_limits(text, SIZE_MAX);
  nlohmann::json root;  // Not `Json`: each of a million points is a key.
  try {
    root = nlohmann::json::parse(text);
  } catch (const Json::exception& error) {
    refuse_json(text, error);
  }
  std::vector<Reconstruction> all;
  for (const nlohmann::json& entry : root) {
    Reconstruction& result = all.emplace_back();
    for (const auto& [name, shot] : entry.at("shots").items()) {
      Pose pose{.translation = vector_of(shot.at("translation"))};
      cv::Rodrigues(vector_of(shot.at("rotation")), pose.rotation);
      result.photos.emplace_back(name, camera_of(entry.at("cameras").at(shot.at("camera").get<std::string>())), pose);
    }
    if (!entry.contains("points")) continue;
    for (const nlohmann::json& point : entry["points"]) result.points.push_back(vector_of(point.at("coordinates")));
  }
  return all;
}

}  // namespace

std::vector<Reconstruction> read_opensfm(const fs::path& file) {
  const std::string text = read_file(file, {2048, "a reconstruction"});
  try {
    return parse_opensfm(text);
  } catch (const Json::exception& error) {
    throw Error("{} is not an OpenSfM reconstruction: {}", file, reason_of(error));
  } catch (const Error& error) {
    throw Error("{}", about(file, error.what()));
  }
}

void write_opensfm(const fs::path& file, const Reconstruction& reconstruction) {
  const Camera& camera = reconstruction.photos.at(0).camera;
  nlohmann::json entry;
  entry["cameras"]["camera"] = {
      {"projection_type", "perspective"}, {"width", camera.size.width},
      {"height", camera.size.height},     {"focal", camera.focal.x / std::max(camera.size.width, camera.size.height)},
      {"k1", camera.distortion[0]},       {"k2", 0.}};
  for (const PosedPhoto& photo : reconstruction.photos) {
    cv::Vec3d rotation;
    cv::Rodrigues(photo.pose.rotation, rotation);
    entry["shots"][photo.name] = {
        {"camera", "camera"}, {"rotation", rotation.val}, {"translation", photo.pose.translation.val}};
  }
  for (size_t i = 0; i < reconstruction.points.size(); ++i) {
    entry["points"][std::to_string(i)] = {{"coordinates", reconstruction.points[i].val}, {"color", {160, 160, 160}}};
  }
  write_file(file, nlohmann::json::array({entry}).dump() + "\n");
}

}  // namespace hairline

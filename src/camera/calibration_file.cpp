#include "camera/calibration_file.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/files.h"
#include "core/settings.h"
#include "core/text.h"

namespace hairline {
namespace {

std::vector<double> read_matrix(const Setting& matrix) {
  std::vector<double> values;
  for (const Setting& item : matrix["data"].items()) values.push_back(item.number(-1e7, 1e7));
  if (std::ssize(values) != int64_t{matrix["rows"].integer(1, 20)} * matrix["cols"].integer(1, 20)) {
    matrix.fail("the count of numbers is not rows x cols; write decimals with a point");
  }
  return values;
}

}  // namespace

Calibration read_calibration(const fs::path& file) {
  constexpr double kDefaultFocalError = 0.02;
  std::string text = read_file(file);
  if (const size_t directive = text.find("%YAML:"); directive != std::string::npos)
    text[directive] = '#';  // OpenCV's is not YAML.
  const Setting root = Setting::parse(text, file.string());
  if (root.has("fisheye_model") && root["fisheye_model"].integer(0, 1) == 1)
    root.fail("fisheye calibrations are not supported");

  const std::vector<double> k = read_matrix(root["camera_matrix"]);
  if (k.size() != 9 || k[0] < 1 || k[4] < 1)
    root["camera_matrix"].fail("expected 3 x 3 numbers with positive focal lengths");
  const std::vector<double> d = read_matrix(root["distortion_coefficients"]);
  if (d.size() < 4 || (d.size() > 8 && std::any_of(d.begin() + 8, d.end(), [](double value) { return value != 0; }))) {
    root["distortion_coefficients"].fail("expected 4, 5 or 8 numbers");
  }
  const auto optional = [&](const std::string& key, double otherwise) {
    return root.has(key) ? root[key].number(0, 1e4) : otherwise;
  };
  Calibration calibration{
      .camera = {.size = {root["image_width"].integer(16, 100'000), root["image_height"].integer(16, 100'000)},
                 .focal = {k[0], k[4]},
                 .centre = {k[2], k[5]},
                 .focal_error = optional("focal_error", kDefaultFocalError),
                 .source = "calibration"},
      .model = root.has("camera_model") ? root["camera_model"].text() : "",
      .focal_mm = optional("focal_length_mm", 0),
      .digital_zoom = std::max(1., optional("digital_zoom", 1)),
      .rms_px = optional("avg_reprojection_error", 0)};
  std::copy_n(d.begin(), std::min<size_t>(d.size(), 8), calibration.camera.distortion.val);
  return calibration;
}

void write_calibration(const fs::path& file, const Calibration& calibration) {
  const Camera& camera = calibration.camera;
  cv::FileStorage yaml(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  yaml << "image_width" << camera.size.width << "image_height" << camera.size.height;
  yaml << "camera_matrix" << cv::Mat(camera.matrix());
  yaml << "distortion_coefficients" << cv::Mat(camera.distortion).rowRange(0, 5);
  yaml << "avg_reprojection_error" << calibration.rms_px << "focal_error" << camera.focal_error;
  yaml.write("camera_model", calibration.model);
  yaml << "focal_length_mm" << calibration.focal_mm << "digital_zoom" << calibration.digital_zoom;
  write_file(file, yaml.releaseAndGetString());
}

}  // namespace hairline

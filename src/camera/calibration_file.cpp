#include "camera/calibration_file.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/files.h"
#include "core/settings.h"

namespace hairline {
namespace {

/// From OpenCV's `rows`, `cols` and `data`, or from a list of numbers or of rows.
std::vector<double> read_matrix(const Setting& matrix) {
  std::vector<double> values;
  for (const Setting& row : (matrix.is_map() ? matrix["data"] : matrix).items()) {
    for (const Setting& item : row.items()) values.push_back(item.number(-1e7, 1e7));
  }
  if (matrix.is_map() && std::ssize(values) != int64_t{matrix["rows"].integer(1, 20)} * matrix["cols"].integer(1, 20)) {
    matrix.fail("the count of numbers is not rows x cols; write decimals with a point");
  }
  return values;
}

/// A fisheye's four coefficients would pass for k1, k2, p1 and p2.
void refuse_fisheye(const Setting& root) {
  if (root.has("fisheye_model") && root["fisheye_model"].integer(0, 1) == 1)
    root["fisheye_model"].fail("fisheye calibrations are not supported");
  if (root.has("distortion_model"))  // As ROS writes it.
    (void)root["distortion_model"].choice({"plumb_bob", "rational_polynomial", "radtan"});
}

}  // namespace

Calibration read_calibration(const fs::path& file) {
  constexpr double kDefaultFocalError = 0.02;
  const Setting root = Setting::load(file);
  refuse_fisheye(root);
  const cv::Size size(root["image_width"].integer(16, 100'000), root["image_height"].integer(16, 100'000));
  const std::vector<double> k = read_matrix(root["camera_matrix"]);
  if (k.size() != 9 || k[0] < 1 || k[4] < 1 || k[6] != 0 || k[7] != 0 || k[8] != 1)
    root["camera_matrix"].fail("expected the rows [fx, 0, cx], [0, fy, cy] and [0, 0, 1], with decimal points");
  if (!cv::Rect2d({}, cv::Size2d(size)).contains(cv::Point2d(k[2], k[5])))
    root["camera_matrix"].fail("its centre lies outside image_width x image_height");
  const std::vector<double> d = read_matrix(root["distortion_coefficients"]);
  const bool complete = d.size() == 4 || d.size() == 5 || d.size() == 8 || d.size() == 12 || d.size() == 14;
  // A decimal comma splits -0,25 into two numbers, of which the second is whole. Fitted ones never are.
  const bool split = std::ranges::any_of(d, [](double value) { return value >= 1 && value == std::floor(value); });
  if (!complete || split ||
      (d.size() > 8 && std::any_of(d.begin() + 8, d.end(), [](double value) { return value != 0; }))) {
    root["distortion_coefficients"].fail("expected 4, 5 or 8 numbers, with decimal points");
  }
  const auto optional = [&](const std::string& key, double otherwise) {
    return root.has(key) ? root[key].number(0, 1e4) : otherwise;
  };
  Calibration calibration{.camera = {.size = size,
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

// COLMAP's text and binary models hold the same fields in the same order. Its pixel centres are at halves.

#include <algorithm>
#include <map>
#include <opencv2/core/quaternion.hpp>
#include <unordered_map>

#include "camera/reconstruction.h"
#include "core/files.h"
#include "core/text.h"
#include "core/text_file.h"

namespace hairline {
namespace {

constexpr double kHalf = 0.5;
constexpr double kFarthest = 0x1p53;
constexpr FileLimit kLimit{4096, "a COLMAP file"};

class Fields {
 public:
  Fields(const fs::path& folder, const std::string& name)
      : binary_(fs::exists(folder / "cameras.bin")),
        file_(folder / (name + (binary_ ? ".bin" : ".txt"))),
        bytes_(binary_ ? read_file(file_, kLimit) : read_text(file_, kLimit)),
        rest_(bytes_),
        lines_(bytes_) {
    if (binary_) records_ = next<uint64_t>();
  }

  [[nodiscard]] bool binary() const { return binary_; }

  /// Moves to the next record, if there is one.
  bool record() {
    if (binary_) return records_-- > 0;
    line_ = next_line(lines_);
    return !line_.empty();
  }

  /// Moves to the line of an image's points. That is blank where it has none, and editors add and drop blank lines, so
  /// it is told from the next image's by ending in a number, not a file name.
  void points_line() {
    Lines ahead = lines_;
    line_ = binary_ ? "" : next_line(ahead);
    if (parse_number(line_.substr(line_.find_last_of(" \t") + 1))) {
      lines_ = ahead;
    } else {
      line_ = {};
    }
  }

  /// Whether a list, whose length a binary file has given as `left`, goes on.
  bool more(uint64_t& left) const { return binary_ ? left-- > 0 : !line_.empty(); }
  uint64_t list_length() { return binary_ ? next<uint64_t>() : 0; }

  template <class T>
  T next() {
    T value{};
    if (binary_) {
      if (rest_.size() < sizeof value) fail("it ends too early");
      rest_.copy(reinterpret_cast<char*>(&value), sizeof value);
      rest_.remove_prefix(sizeof value);
      if (!std::is_integral_v<T> && !(std::abs(static_cast<double>(value)) < kFarthest)) fail("it is damaged");
      return value;
    }
    const std::string_view text = word();
    const auto number = parse_number(text);
    if (!number || std::abs(*number) >= kFarthest || (std::is_integral_v<T> && *number != std::floor(*number))) {
      fail(std::format("expected a {}, not '{}'", std::is_integral_v<T> ? "whole number" : "number like 12.5",
                       text.substr(0, 40)));
    }
    return std::is_integral_v<T> ? static_cast<T>(static_cast<int64_t>(*number)) : static_cast<T>(*number);
  }

  void end_of_record() const {
    if (!line_.empty()) fail("there are too many numbers");
  }

  cv::Vec3d vector() { return cv::Point3d{next<double>(), next<double>(), next<double>()}; }

  std::string_view word() {
    const std::string_view text = take(line_, " \t");
    line_ = trim(line_);
    return text;
  }

  std::string name() { return std::string(binary_ ? take(rest_, std::string_view("\0", 1)) : line_); }

  [[noreturn]] void fail(std::string_view problem) const {
    throw Error("{}{}: {}", file_, binary_ ? "" : std::format(", line {}", lines_.number()), problem);
  }

 private:
  static std::string_view next_line(Lines& lines) {
    std::optional<std::string_view> line = lines.next();
    while (line && line->starts_with('#')) line = lines.next();
    return line.value_or("");
  }

  static std::string_view take(std::string_view& text, std::string_view separators) {
    const std::string_view piece = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(text.size(), piece.size() + 1));
    return piece;
  }

  bool binary_;
  fs::path file_;
  std::string bytes_;
  std::string_view rest_;
  Lines lines_;
  std::string_view line_;
  uint64_t records_ = 0;
};

struct LensModel {
  std::string_view name;
  int id;
  bool two_focals;
  int distortions;
};

constexpr std::array<LensModel, 6> kLensModels = {{{"simple_pinhole", 0, false, 0},
                                                   {"pinhole", 1, true, 0},
                                                   {"simple_radial", 2, false, 1},
                                                   {"radial", 3, false, 2},
                                                   {"opencv", 4, true, 4},
                                                   {"full_opencv", 6, true, 8}}};

std::map<uint32_t, Camera> read_cameras(Fields in) {
  std::map<uint32_t, Camera> cameras;
  while (in.record()) {
    Camera& camera = cameras[in.next<uint32_t>()];
    const auto* model = in.binary() ? std::ranges::find(kLensModels, in.next<int32_t>(), &LensModel::id)
                                    : std::ranges::find(kLensModels, lower_case(in.word()), &LensModel::name);
    if (model == kLensModels.end())
      in.fail("only the PINHOLE, RADIAL and OPENCV camera models are supported, without fisheye");
    const auto side = [&] { return static_cast<double>(in.next<uint64_t>()); };
    const cv::Size2d size{side(), side()};
    camera.focal.x = in.next<double>();
    camera.focal.y = model->two_focals ? in.next<double>() : camera.focal.x;
    camera.centre = cv::Point2d{in.next<double>(), in.next<double>()} - cv::Point2d(kHalf, kHalf);
    for (int i = 0; i < model->distortions; ++i) camera.distortion[i] = in.next<double>();
    in.end_of_record();
    if (!is_plausible(size, camera.focal)) in.fail(kImplausibleCamera);
    camera.size = size;
  }
  return cameras;
}

/// Returns each point's position in `points` by its id.
std::unordered_map<int64_t, size_t> read_points(Fields in, std::vector<cv::Vec3d>& points) {
  std::unordered_map<int64_t, size_t> positions;
  while (in.record()) {
    positions[in.next<int64_t>()] = points.size();
    points.push_back(in.vector());
    if (!in.binary()) continue;
    for (int channel = 0; channel < 3; ++channel) in.next<uint8_t>();
    in.next<double>();  // Its error, then its track.
    for (uint64_t left = in.list_length(); in.more(left);) in.next<uint64_t>();
  }
  return positions;
}

}  // namespace

Reconstruction read_colmap(const fs::path& folder) {
  Reconstruction result;
  const auto cameras = read_cameras(Fields(folder, "cameras"));
  const auto positions = read_points(Fields(folder, "points3D"), result.points);
  for (Fields in(folder, "images"); in.record();) {
    in.next<uint32_t>();
    const cv::Quatd turn{in.next<double>(), in.next<double>(), in.next<double>(), in.next<double>()};
    const cv::Vec3d translation = in.vector();
    const auto camera = cameras.find(in.next<uint32_t>());
    if (camera == cameras.end() || turn.norm() < 0.5) in.fail("this image has no valid camera or rotation");
    PosedPhoto& photo = result.photos.emplace_back(in.name(), camera->second, Pose{turn.toRotMat3x3(), translation});
    in.points_line();
    for (uint64_t left = in.list_length(); in.more(left);) {
      const cv::Point2d pixel{in.next<double>(), in.next<double>()};
      const auto point = positions.find(in.next<int64_t>());
      if (point != positions.end())
        photo.observations.push_back({.pixel = pixel - cv::Point2d(kHalf, kHalf), .point = point->second});
    }
  }
  return result;
}

void write_colmap(const fs::path& folder, const Reconstruction& reconstruction) {
  const Camera& camera = reconstruction.photos.at(0).camera;
  write_file(folder / "cameras.txt",
             std::format("1 SIMPLE_RADIAL {} {} {} {} {} {}\n", camera.size.width, camera.size.height, camera.focal.x,
                         camera.centre.x + kHalf, camera.centre.y + kHalf, camera.distortion[0]));
  std::string images;
  std::vector<std::string> tracks(reconstruction.points.size());
  for (size_t i = 0; i < reconstruction.photos.size(); ++i) {
    const auto& [name, unused, pose, observations] = reconstruction.photos[i];
    const cv::Quatd q = cv::Quatd::createFromRotMat(pose.rotation);
    const cv::Vec3d& t = pose.translation;
    images += std::format("{} {} {} {} {} {} {} {} 1 {}\n", i + 1, q.w, q.x, q.y, q.z, t[0], t[1], t[2], name);
    std::vector<std::string> seen;
    for (const auto& [pixel, point] : observations) {
      tracks[point] += std::format(" {} {}", i + 1, seen.size());
      seen.push_back(std::format("{:.2f} {:.2f} {}", pixel.x + kHalf, pixel.y + kHalf, point + 1));
    }
    images += join(seen, " ") + "\n";
  }
  write_file(folder / "images.txt", images);
  std::string points;
  for (size_t i = 0; i < tracks.size(); ++i) {
    const cv::Vec3d& p = reconstruction.points[i];
    points += std::format("{} {} {} {} 160 160 160 0{}\n", i + 1, p[0], p[1], p[2], tracks[i]);
  }
  write_file(folder / "points3D.txt", points);
}

}  // namespace hairline

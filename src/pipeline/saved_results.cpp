#include "pipeline/saved_results.h"

#include <array>
#include <nlohmann/json.hpp>

#include "core/files.h"

namespace nlohmann {

template <class T>
struct adl_serializer<cv::Point_<T>> {
  static void to_json(json& out, cv::Point_<T> point) { out = {point.x, point.y}; }
  static void from_json(const json& in, cv::Point_<T>& point) { point = {in.at(0), in.at(1)}; }
};

template <>
struct adl_serializer<cv::Size> {
  static void to_json(json& out, cv::Size size) { out = cv::Point(size); }
  static void from_json(const json& in, cv::Size& size) { size = in.get<cv::Point>(); }
};

template <>
struct adl_serializer<hairline::Station> {
  static void to_json(json& out, const hairline::Station& s) {
    out = {s.point.x, s.point.y, s.radius, s.width_px.value_or(-1)};
  }
  static void from_json(const json& in, hairline::Station& s) {
    s = {.point = {in.at(0), in.at(1)}, .radius = in.at(2)};
    if (const float width = in.at(3); width >= 0) s.width_px = width;
  }
};

}  // namespace nlohmann

namespace hairline {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quality, sharpness, entropy, blur_px, dark_share, blown_share, contrast, usable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Development, flatness, doubt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasuredCrack, branches, confidence, development)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PhotoResult, size, quality, cracks, detail_tiles)

namespace {

// A file is the fingerprint of its body, then the body in CBOR, which gives floats back exactly.

std::string to_cbor(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

void write_body(const fs::path& file, const std::string& body) { write_file(file, fingerprint(body) + body); }

std::optional<std::string> read_body(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  std::string bytes = read_file(file);
  const std::string stated = bytes.substr(0, fingerprint("").size());
  bytes.erase(0, stated.size());
  return stated == fingerprint(bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

template <class T>
std::optional<T> load(const fs::path& file) {
  const std::optional<std::string> body = read_body(file);
  return body ? std::optional(nlohmann::json::from_cbor(*body).get<T>()) : std::nullopt;
}

std::array<cv::Mat, 3> arrays_of(const Features& features) {
  return {cv::Mat(features.points), features.descriptors, features.texture};
}

}  // namespace

bool is_whole(const fs::path& file) { return read_body(file).has_value(); }

std::optional<PhotoResult> load_result(const fs::path& file) { return load<PhotoResult>(file); }
void save_result(const fs::path& file, const PhotoResult& result) { write_body(file, to_cbor(result)); }

// Features are read again for every pair of photos, and the CBOR reader takes a byte at a time. So only their sizes are
// in CBOR, and their arrays follow as they lie in memory.

std::optional<Features> load_features(const fs::path& file) {
  const std::optional<std::string> body = read_body(file);
  if (!body) return std::nullopt;
  const auto head = nlohmann::json::from_cbor(*body, false);
  Features features{.reduction = head.at(0),
                    .points = Polyline(head.at(1).get<size_t>()),
                    .descriptors = cv::Mat1b(head.at(2).get<cv::Size>()),
                    .texture = cv::Mat1b(head.at(3).get<cv::Size>())};
  size_t read = to_cbor(head).size();
  for (const cv::Mat& array : arrays_of(features))
    read += body->copy(reinterpret_cast<char*>(array.data), array.total() * array.elemSize(), read);
  return features;
}

void save_features(const fs::path& file, const Features& features) {
  std::string body =
      to_cbor({features.reduction, features.points.size(), features.descriptors.size(), features.texture.size()});
  for (const cv::Mat& array : arrays_of(features))
    body.append(reinterpret_cast<const char*>(array.data), array.total() * array.elemSize());
  write_body(file, body);
}

std::optional<std::vector<Polyline>> load_markers(const fs::path& file) { return load<std::vector<Polyline>>(file); }
void save_markers(const fs::path& file, const std::vector<Polyline>& markers) { write_body(file, to_cbor(markers)); }

}  // namespace hairline

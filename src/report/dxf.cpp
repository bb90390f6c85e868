#include "report/dxf.h"

#include <algorithm>
#include <locale>
#include <map>
#include <opencv2/imgproc.hpp>

#include "core/json.h"

namespace hairline {
namespace {

enum Colour : uint8_t { kRed = 1, kGreen = 3, kBlue = 5, kViolet = 6, kInk = 7, kGrey = 8, kOrange = 30 };

/// Plain ASCII that no CAD program takes for a control code: all else is written as a Unicode escape.
std::string dxf_text(const std::string& text) {
  const std::string json = Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
  std::string safe;
  for (size_t i = 1; i + 1 < json.size() && safe.size() < 240; ++i) {
    if (json.compare(i, 2, "\\u") == 0) {
      const int code = std::stoi(json.substr(i + 2, 4), nullptr, 16);
      safe += code < ' ' || (code >= 0xD800 && code < 0xE000) ? "?" : std::format("\\U+{:04X}", code);
      i += 5;
    } else if (json[i] == '\\') {
      safe += json[++i] == '"' ? '"' : ' ';
    } else {
      safe += json[i] == '%' || json[i] == '^' ? std::format("\\U+{:04X}", +json[i]) : std::string(1, json[i]);
    }
  }
  return safe;
}

class Drawing {
 public:
  explicit Drawing(const UnitSystem& units) : units_(units) {}

  void line(const std::string& layer, Colour colour, const std::vector<cv::Vec3d>& points, bool closed = false) {
    const bool spatial = std::ranges::any_of(points, [](const cv::Vec3d& point) { return point[2] != 0; });
    start("POLYLINE", layer, colour, {});
    entities_ += std::format("66\n1\n70\n{}\n", (closed ? 1 : 0) + (spatial ? 8 : 0));
    for (const cv::Vec3d& point : points) {
      start("VERTEX", layer, colour, point);
      if (spatial) entities_ += "70\n32\n";
    }
    entities_ += std::format("0\nSEQEND\n8\n{}\n", layer);
  }

  void label(cv::Vec3d at, double height, const std::string& text) {
    start("TEXT", "LABELS", kInk, at);
    entities_ += std::format("40\n{}\n1\n{}\n", units_.width.figure(height), dxf_text(text));
  }

  [[nodiscard]] std::string finish() const {
    std::string text =
        std::format("0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n9\n$INSUNITS\n70\n{}\n", units_.is_us() ? 1 : 4) +
        "0\nENDSEC\n0\nSECTION\n2\nTABLES\n"
        "0\nTABLE\n2\nLTYPE\n70\n1\n0\nLTYPE\n2\nCONTINUOUS\n70\n0\n3\nSolid line\n72\n65\n73\n0\n40\n0\n0\nENDTAB\n";
    text += std::format("0\nTABLE\n2\nLAYER\n70\n{}\n", layers_.size());
    for (const auto& [name, colour] : layers_)
      text += std::format("0\nLAYER\n2\n{}\n70\n0\n62\n{}\n6\nCONTINUOUS\n", name, +colour);
    return text + "0\nENDTAB\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n" + entities_ + "0\nENDSEC\n0\nEOF\n";
  }

 private:
  void start(std::string_view type, const std::string& layer, Colour colour, cv::Vec3d at) {
    layers_.emplace(layer, colour);
    entities_ += std::format("0\n{}\n8\n{}\n10\n{}\n20\n{}\n30\n{}\n", type, layer, units_.width.figure(at[0]),
                             units_.width.figure(at[1]), units_.width.figure(at[2]));
  }

  UnitSystem units_;
  std::map<std::string, Colour> layers_;
  std::string entities_;
};

std::pair<std::string, Colour> layer_of(const std::optional<Grade>& grade) {
  if (!grade) return {"NO_STATE", kBlue};
  std::string name = "STATE_" + grade->state.substr(0, 24);
  for (char& c : name) c = std::isalnum(c, std::locale::classic()) ? std::toupper(c, std::locale::classic()) : '_';
  return {name, grade->severity == 0 ? kGreen : grade->severity >= 1 ? kRed : kOrange};
}

using Placing = std::function<cv::Vec3d(cv::Vec3d)>;

void draw_regions(Drawing& drawing, const Face& face, const cv::Mat1b& mask, const std::string& layer, Colour colour,
                  const Placing& place) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(mask, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  for (const std::vector<cv::Point>& outline : outlines) {
    std::vector<cv::Point> corners;
    cv::approxPolyDP(outline, corners, 1, true);
    std::vector<cv::Vec3d> points;
    points.reserve(corners.size());
    for (const cv::Point cell : corners) {
      points.push_back(
          place({(cell.x + 0.5) * face.size.width / mask.cols, (cell.y + 0.5) * face.size.height / mask.rows, 0}));
    }
    if (points.size() > 2) drawing.line(layer, colour, points, true);
  }
}

/// Returns the face's width.
double draw_face(Drawing& drawing, const Survey& survey, size_t index, double left) {
  const Face& face = survey.faces[index];
  std::vector<const SurveyCrack*> cracks;
  cv::Rect2d box({}, face.size);
  for (const SurveyCrack& crack : survey.cracks) {
    if (crack.face != index) continue;
    cracks.push_back(&crack);
    for (size_t i = 0; face.kind != FaceKind::kFlat && i < crack.lines.size(); ++i) {
      for (const Sample& sample : crack.lines[i]) box |= cv::Rect2d(sample.place[0], sample.place[1], 1, 1);
    }
  }
  // Turning y up turns z too, or the drawing would be a mirror image.
  const Placing place = [&](cv::Vec3d p) { return cv::Vec3d(left + p[0] - box.x, box.br().y - p[1], 0 - p[2]); };
  const double letters =
      std::max(1., std::sqrt(box.area() / std::max<double>(30, static_cast<double>(cracks.size()))) / 14);
  drawing.label({left, box.height + 2 * letters, 0}, 2 * letters,
                face.name + " " + survey.element_of(survey.photos[face.photos[0]]).name);
  if (!face.coverage.empty()) {
    draw_regions(drawing, face, face.coverage > 0, "OUTLINE", kGrey, place);
    draw_regions(drawing, face, face.coverage == 128, "GAPS", kViolet, place);
  }
  for (const SurveyCrack* crack : cracks) {
    const auto [layer, colour] = layer_of(crack->grade);
    for (const SampleLine& line : crack->lines) {
      std::vector<cv::Vec3d> points;
      for (const Sample& sample : line) points.push_back(place(sample.place));
      drawing.line(layer, colour, points);
    }
    const bool is_bound = !crack->size.width && !crack->review.gauge_mm;
    const auto width_mm = crack->width_max_mm();
    const std::string width =
        width_mm ? std::format(": {}{}", is_bound ? "<" : "", survey.units.width.text(*width_mm)) : "";
    drawing.label(place(crack->size.widest.place) + cv::Vec3d(letters / 2, 0, 0), letters,
                  std::format("{}{}", crack->id, width));
  }
  return box.width;
}

}  // namespace

std::string map_dxf(const Survey& survey) {
  Drawing drawing(survey.units);
  double left = 0;
  for (size_t face = 0; face < survey.faces.size(); ++face) {
    if (!survey.faces[face].scale_source.empty()) left += 1.2 * draw_face(drawing, survey, face, left);
  }
  return drawing.finish();
}

}  // namespace hairline

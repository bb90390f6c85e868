#include "pipeline/survey_labels.h"

#include <atomic>
#include <opencv2/imgproc.hpp>

#include "core/files.h"
#include "core/parallel.h"
#include "measure/snap.h"
#include "media/photo.h"
#include "report/read_survey.h"
#include "survey/sheets.h"
#include "survey/track.h"

namespace hairline {
namespace {

/// What one photo shows of a survey's cracks.
struct Shown {
  std::vector<const FiledLine*> found;
  std::vector<const FiledLine*> elsewhere;  ///< Lines from other photos that cross this one.
  std::vector<const FiledLine*> rejected;
  bool awaits_review = false;
  bool has_decision = false;
};

std::vector<Shown> sort_by_photo(const FiledSurvey& survey, const Sheets& sheets) {
  std::vector<Shown> shown(survey.photos.size());
  for (const FiledCrack& crack : survey.cracks) {
    const auto note = [&](Shown& photo) {
      (crack.review.verdict == Verdict::kNone ? photo.awaits_review : photo.has_decision) = true;
    };
    for (const FiledLine& line : crack.sightings) {
      (crack.rejected() ? shown[line.photo].rejected : shown[line.photo].found).push_back(&line);
      note(shown[line.photo]);
    }
    for (const FiledLine& line : crack.lines) {
      if (crack.rejected() || !crack.on_face) continue;
      Polyline places;
      for (const cv::Point2f pixel : corners_of(line.pixels))
        places.push_back(sheets.place_of(line.photo, pixel).value_or(cv::Point2f()));
      const cv::Rect2d box = cv::boundingRect(places);
      for (const size_t photo : sheets.photos_of(sheets.sheet_of(line.photo))) {
        if (photo == line.photo || (box & sheets.box_of(photo)).empty()) continue;
        shown[photo].elsewhere.push_back(&line);
        shown[photo].awaits_review |= crack.review.verdict == Verdict::kNone;
      }
    }
  }
  return shown;
}

void draw_line(cv::Mat1b& mask, const Polyline& line, float radius_px) {
  constexpr int kShift = 4;
  std::vector<cv::Point> points;
  for (const cv::Point2f point : line) points.emplace_back(point * (1 << kShift));
  cv::polylines(mask, points, false, 255, std::clamp(cvRound(2 * radius_px), 2, 1000), cv::LINE_8, kShift);
}

/// A crack that was drawn or found in another photo would be a false negative in this one. Registration is only good
/// to a few pixels, so the line is traced again here.
void add_from_elsewhere(cv::Mat1b& mask, const cv::Mat3b& pixels, size_t photo, const FiledLine& line,
                        const Sheets& sheets) {
  constexpr int kReachPx = 12;
  const cv::Rect frame({}, mask.size());
  std::vector<Polyline> runs(1);
  for (const cv::Point2f source : line.pixels) {
    const auto place = sheets.place_of(line.photo, source);
    const auto pixel = place ? sheets.pixel_of(photo, *place) : std::nullopt;
    const cv::Rect near(cv::Point(pixel.value_or(source)) - cv::Point(kReachPx, kReachPx),
                        cv::Size(2 * kReachPx, 2 * kReachPx));
    if (pixel && frame.contains(*pixel) && cv::countNonZero(mask(near & frame)) == 0) {
      runs.back().push_back(*pixel);
    } else if (!runs.back().empty()) {
      runs.emplace_back();
    }
  }
  for (const Polyline& run : runs) {
    const auto traced = run.size() > 2 ? measure_clicked(pixels, corners_of(run, 5)) : std::nullopt;
    for (size_t i = 0; traced && i < traced->branches.size(); ++i)
      draw_line(mask, centreline(traced->branches[i]), brush_radius(traced->branches[i]));
  }
}

/// Squares around the rejected lines that hold no crack. Random crops of a large photo would seldom meet those.
std::vector<cv::Rect> negatives_of(const Shown& shown, const cv::Mat1b& mask) {
  constexpr int kSide = 288;
  constexpr int kClearPx = 8;
  const cv::Rect frame({}, mask.size());
  std::vector<cv::Rect> squares;
  for (const FiledLine* line : shown.rejected) {
    for (const cv::Point point : densified(line->pixels, 16)) {
      if (std::ranges::any_of(squares, [&](cv::Rect square) { return square.contains(point); })) continue;
      const cv::Point corner(std::max(0, std::min(point.x - kSide / 2, mask.cols - kSide)),
                             std::max(0, std::min(point.y - kSide / 2, mask.rows - kSide)));
      const cv::Rect square = cv::Rect(corner, cv::Size(kSide, kSide)) & frame;
      if (cv::countNonZero(
              mask((square + cv::Size(2 * kClearPx, 2 * kClearPx) - cv::Point(kClearPx, kClearPx)) & frame)) == 0)
        squares.push_back(square);
    }
  }
  return squares;
}

std::string bytes_as_inspected(const FiledPhoto& photo) {
  if (!fs::is_regular_file(photo.file.path))
    throw Error("{} is missing; inspect the photos again where they now are, with the same --review", photo.file.path);
  std::string bytes = read_photo_bytes(photo.file.path);
  if (fingerprint(bytes) != photo.fingerprint) throw Error("{} has changed since it was inspected", photo.file.path);
  return bytes;
}

}  // namespace

bool is_survey_folder(const fs::path& folder) { return fs::is_regular_file(folder / "survey.json"); }

SurveyLabels write_survey_labels(const fs::path& survey_folder, const fs::path& output, const Progress& progress) {
  const FiledSurvey survey = read_survey(survey_folder);
  if (!survey.review)
    throw Error("{} has not been reviewed; review its report, then inspect again with --review", survey_folder);
  const Sheets sheets(survey);
  const std::vector<Shown> shown = sort_by_photo(survey, sheets);
  SurveyLabels counts;
  std::vector<size_t> chosen;
  std::vector<PhotoFile> files;
  for (size_t i = 0; i < survey.photos.size(); ++i) {
    if (!survey.photos[i].inspected) continue;
    if (shown[i].awaits_review || (survey.draft && !shown[i].has_decision)) {
      ++counts.photos_left_out;
      continue;
    }
    chosen.push_back(i);
    files.push_back(
        {survey.photos[i].file.path, fs::path(survey.photos[i].file.name).lexically_normal().relative_path().string()});
    if (files.back().name.starts_with("../"))
      throw Error("{} names a photo outside its folder", survey_folder / "survey.json");
  }
  if (chosen.empty()) throw Error("every photo of {} shows a crack that awaits review", survey_folder);
  parallel_for(chosen.size(), [&](size_t i) { bytes_as_inspected(survey.photos[chosen[i]]); });

  const std::vector<fs::path> names = companion_names(files, ".png");
  std::atomic<size_t> negatives = 0;
  parallel_for(chosen.size(), "Labelling", progress, [&](size_t i) {
    const FiledPhoto& photo = survey.photos[chosen[i]];
    const Shown& lines = shown[chosen[i]];
    const std::string bytes = bytes_as_inspected(photo);
    const cv::Mat3b pixels = lines.elsewhere.empty() && lines.rejected.empty() ? cv::Mat3b() : decode_photo(bytes);
    cv::Mat1b mask(photo.size, 0);
    for (const FiledLine* line : lines.found) draw_line(mask, line->pixels, line->radius_px);
    for (const FiledLine* line : lines.elsewhere) add_from_elsewhere(mask, pixels, chosen[i], *line, sheets);
    write_file((output / "images" / names[i]).replace_extension(photo.file.path.extension()), bytes);
    write_image(output / "masks" / names[i], mask);
    for (const cv::Rect square : negatives_of(lines, mask)) {
      const fs::path name = (output / "crack-free" / names[i]).replace_extension();
      write_image(std::format("{}-{}-{}.png", name.string(), square.x, square.y), pixels(square));
      ++negatives;
    }
  });
  counts.photos = chosen.size();
  counts.negatives = negatives;
  for (const FiledCrack& crack : survey.cracks) {
    const bool used = std::ranges::any_of(
        crack.sightings, [&](const FiledLine& line) { return std::ranges::binary_search(chosen, line.photo); });
    (crack.rejected() ? counts.rejected : counts.cracks) += used ? 1 : 0;
  }
  return counts;
}

}  // namespace hairline

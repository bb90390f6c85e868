#include "camera/calibrate.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/charuco_detector.hpp>

#include "camera/marker.h"
#include "core/parallel.h"
#include "core/text.h"
#include "imaging/sample.h"
#include "media/metadata.h"
#include "media/photo.h"
#include "media/photo_files.h"

namespace hairline {
namespace {

struct View {
  std::string problem;
  Metadata metadata;
  cv::Size size;
  std::vector<cv::Point3f> on_board;
  std::vector<cv::Point2f> in_photo;
};

void find_chessboard(const cv::Mat1b& grey, const Board& board, View& view) {
  constexpr int kSearchSide = 1600;  // The search is slow and unsure on large photos; corners are refined at full size.
  const int reduction = (std::max(grey.cols, grey.rows) + kSearchSide - 1) / kSearchSide;
  cv::Mat1b small;
  cv::resize(grey, small, {}, 1. / reduction, 1. / reduction, cv::INTER_AREA);
  std::vector<cv::Point2f> corners;
  if (!cv::findChessboardCorners(small, board.size, corners)) return;
  double spacing = grey.cols;
  for (size_t i = 0; i < corners.size(); ++i) {
    for (size_t j = 0; j < i; ++j) spacing = std::min(spacing, reduction * cv::norm(corners[i] - corners[j]));
  }
  for (int i = 0; i < board.size.area(); ++i) {
    view.in_photo.push_back(enlarged(corners[i], reduction));
    view.on_board.push_back(cv::Point3f(cv::Point3i(i % board.size.width, i / board.size.width, 0)) * board.square_mm);
  }
  const int reach = std::max(2, cvRound(spacing / 3));
  cv::cornerSubPix(grey, view.in_photo, {reach, reach}, {-1, -1},
                   {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 50, 1e-3});
}

void find_charuco(const cv::Mat1b& grey, const Board& board, View& view) {
  constexpr size_t kMinCorners = 8;
  for (const cv::aruco::Dictionary& dictionary : marker_dictionaries()) {
    const cv::aruco::CharucoBoard layout(board.size, static_cast<float>(board.square_mm),
                                         static_cast<float>(board.marker_mm), dictionary);
    std::vector<cv::Point2f> corners;
    std::vector<int> ids;
    cv::aruco::CharucoDetector(layout).detectBoard(grey, corners, ids);
    if (ids.size() < kMinCorners || layout.checkCharucoCornersCollinear(ids)) continue;
    view.in_photo = corners;
    for (const int id : ids) view.on_board.push_back(layout.getChessboardCorners()[id]);
    return;
  }
}

View look_for_board(const fs::path& path, const Board& board) {
  try {
    const std::string bytes = read_photo_bytes(path);
    View view{.metadata = read_metadata(bytes)};
    cv::Mat1b grey;
    cv::cvtColor(Orientation(view.metadata.orientation).stored(decode_photo(bytes)), grey, cv::COLOR_BGR2GRAY);
    view.size = grey.size();
    (board.marker_mm > 0 ? find_charuco : find_chessboard)(grey, board, view);
    return view;
  } catch (const UnreadablePhoto& error) {
    return {.problem = std::format("{}: {}", path.string(), error.what())};
  }
}

Calibration fit(const std::vector<View>& views) {
  constexpr double kLeastError = 0.01;  // Focus and temperature move the focal length by about this much.
  constexpr double kMostError = 0.1;
  std::vector<std::vector<cv::Point3f>> on_board;
  std::vector<std::vector<cv::Point2f>> in_photo;
  for (const View& view : views) {
    on_board.push_back(view.on_board);
    in_photo.push_back(view.in_photo);
  }
  cv::Mat1d k = cv::Mat1d::eye(3, 3);
  cv::Mat1d distortion;
  cv::Mat1d deviations;
  std::vector<cv::Mat> rotations;
  std::vector<cv::Mat> translations;
  const double rms = cv::calibrateCamera(on_board, in_photo, views[0].size, k, distortion, rotations, translations,
                                         deviations, cv::noArray(), cv::noArray(), cv::CALIB_FIX_ASPECT_RATIO);
  double spread = 0;  // Boards that are all parallel fit any focal length, with a small residual.
  const auto normal = [](const cv::Mat& rotation) {
    cv::Matx33d matrix;
    cv::Rodrigues(rotation, matrix);
    return matrix.col(2);
  };
  for (const cv::Mat& a : rotations) {
    for (const cv::Mat& b : rotations) spread = std::max(spread, 1 - std::abs(normal(a).dot(normal(b))));
  }
  const double error = std::hypot(kLeastError, 2 * std::max(deviations(0), deviations(1)) / k(1, 1));
  if (!std::isfinite(error) || error > kMostError || spread < 1 - std::cos(CV_PI / 18)) {
    throw Error(
        "these photos do not fix the focal length; add some with the board tilted by 30 degrees in several directions");
  }
  const Metadata& metadata = views[0].metadata;
  Calibration result{.camera = {.size = views[0].size,
                                .focal = {k(0, 0), k(1, 1)},
                                .centre = {k(0, 2), k(1, 2)},
                                .focal_error = error},
                     .model = metadata.model,
                     .focal_mm = metadata.focal_mm.value_or(0),
                     .digital_zoom = metadata.digital_zoom,
                     .rms_px = rms};
  std::copy_n(distortion.begin(), 5, result.camera.distortion.val);
  return result;
}

}  // namespace

CalibrationResult calibrate(const std::vector<fs::path>& inputs, const Board& board, const Progress& progress) {
  constexpr size_t kMinViews = 3;
  if (board.marker_mm >= board.square_mm)
    throw UsageError("a ChArUco board's markers must be smaller than its squares");
  const std::vector<PhotoFile> files = find_photos(inputs);
  std::vector<View> views(files.size());
  parallel_for(files.size(), "Finding the board", progress,
               [&](size_t i) { views[i] = look_for_board(files[i].path, board); });

  CalibrationResult result;
  std::vector<View> used;
  const auto lens = [](const View& view) {
    return std::tie(view.size, view.metadata.model, view.metadata.focal_mm, view.metadata.digital_zoom);
  };
  for (size_t i = 0; i < files.size(); ++i) {
    if (!views[i].problem.empty()) {
      result.unreadable.push_back(views[i].problem);
    } else if (views[i].in_photo.empty()) {
      result.without_board.push_back(files[i].name);
    } else if (!used.empty() && lens(views[i]) != lens(used[0])) {
      throw Error("{} differs from the photos before it in size, camera or zoom; calibrate one setting at a time",
                  files[i].path);
    } else {
      used.push_back(views[i]);
    }
  }
  if (used.size() < kMinViews) {
    throw Error("the board was found in {} of {}, and {} are needed; --board counts {}", used.size(),
                count_of(files.size(), "photo"), kMinViews,
                board.marker_mm > 0 ? "squares" : "inner corners, not squares");
  }
  result.calibration = fit(used);
  result.photos_used = used.size();
  return result;
}

}  // namespace hairline

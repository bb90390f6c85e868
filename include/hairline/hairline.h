#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)

/// Hairline's C++ interface. It needs C++17 and no other library's headers.
///
/// Everything here may be called from several threads at once. A wrong option or argument throws
/// `std::invalid_argument`, and any other failure `std::runtime_error`, with one line that names the cause.
namespace hairline {
inline namespace v0 {

std::string version();

/// An option's value, as it would be typed on the command line. A flag takes `true`.
struct Value {
  Value(const char* value) : text(value) {}
  Value(std::string value) : text(std::move(value)) {}
  Value(const std::filesystem::path& value) : text(value.string()) {}
  Value(bool value) : text(value ? "true" : "false") {}
  Value(int value) : text(std::to_string(value)) {}
  Value(double value);

  std::string text;
};

/// The command line's options without their dashes, as `{{"gsd", "0.2mm"}, {"replace", true}}`.
using Options = std::vector<std::pair<std::string, Value>>;

struct OptionHelp {
  std::string name;
  std::string value;  ///< The kind of value, and any default. Empty for a flag.
  std::string help;
  bool repeatable;
};

/// The options that "inspect", "diff", "detect" or "Detector" takes.
std::vector<OptionHelp> describe_options(std::string_view taker);

// One picture at a time

enum class Layout : std::uint8_t { kBgr, kRgb, kBgra, kRgba, kGrey };

/// The caller's own upright 8-bit pixels. They are only read, and only during the call.
struct Image {
  /// A `row_bytes` of 0 means that the rows are packed.
  Image(const std::uint8_t* pixels, int width, int height, Layout layout, std::size_t row_bytes = 0)
      : pixels(pixels), width(width), height(height), layout(layout), row_bytes(row_bytes) {}

  /// From a `cv::Mat` of grey, BGR or BGRA bytes, of whichever OpenCV the caller uses.
  template <class Mat, class = decltype(std::declval<const Mat&>().elemSize1())>
  Image(const Mat& mat) : Image(mat.data, mat.cols, mat.rows, layout_for(mat.channels()), mat.step[0]) {
    if (mat.depth() != 0) throw std::invalid_argument("the image must be of 8-bit unsigned values");
  }

  /// For 1, 3 or 4 channels.
  static Layout layout_for(int channels, bool red_first = false);

  const std::uint8_t* pixels;
  int width;
  int height;
  Layout layout;
  std::size_t row_bytes;
};

/// x is to the right and y down, and (0, 0) is the centre of the first pixel.
struct Point {
  float x;
  float y;
};

struct Rect {
  int x;
  int y;
  int width;
  int height;
};

/// One connected network of centrelines.
struct Crack {
  int id;
  float confidence;
  Rect box;
  double length_px;
  std::vector<std::vector<Point>> branches;
  std::vector<int> joined;  ///< From a `Tracker`: the ids that, in this frame, have turned out to be this crack too.
};

/// A loaded model. Copies share it.
class Detector {
 public:
  explicit Detector(const Options& options = {});

  /// The cracks, longest first, numbered from 1.
  [[nodiscard]] std::vector<Crack> detect(const Image& image) const;

 private:
  friend class Tracker;
  struct State;
  std::shared_ptr<const State> state_;
};

/// For the frames of one video, given in order: a crack keeps its id as the camera moves. Copies share their memory.
class Tracker {
 public:
  explicit Tracker(Detector detector);

  [[nodiscard]] std::vector<Crack> track(const Image& frame);

 private:
  struct State;
  Detector detector_;
  std::shared_ptr<State> state_;
};

// Whole jobs, which write the same files as the commands

/// Told as work advances, by one thread at a time, not always the caller's. `total` is 0 where the end is unknown.
/// Returning false cancels the job, which then throws `Cancelled`; a live source just ends.
using Progress = std::function<bool(std::string_view activity, std::size_t done, std::size_t total)>;

/// A cancelled inspection keeps each finished photo's results, and the next call goes on from there.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

/// One row of cracks.csv, photos.csv, elements.csv or changes.csv.
struct Row {
  /// `std::monostate` where it cannot be known.
  using Cell = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

  /// Both throw for a column that does not exist.
  [[nodiscard]] std::optional<double> number(std::string_view column) const;
  [[nodiscard]] std::string text(std::string_view column) const;

  std::vector<std::pair<std::string, Cell>> cells;
};

struct Inspection {
  std::vector<Row> cracks;
  std::vector<Row> photos;  ///< Unreadable ones too, which do not fail the job.
  std::vector<Row> elements;
  std::vector<std::string> summary;  ///< What a reader must know before the tables.
  std::filesystem::path report;
};

Inspection inspect(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                   const Options& options = {}, const Progress& progress = {});

struct Changes {
  std::vector<Row> cracks;
  std::vector<std::string> summary;  ///< The counts, and what makes the two inspections hard to compare.
  std::filesystem::path report;
  std::filesystem::path carried_review;  ///< For the option "review", when the later photos are inspected again.
};

/// Compares two folders that `inspect` wrote.
Changes diff(const std::filesystem::path& old_survey, const std::filesystem::path& new_survey,
             const std::filesystem::path& output, const Options& options = {}, const Progress& progress = {});

struct VideoSummary {
  std::string name;
  std::size_t frames;
  std::size_t dropped;
  double frames_per_s;
  double median_latency_ms;
  double p99_latency_ms;
};

struct DetectionSummary {
  std::size_t photos;
  std::size_t cracks;
  std::vector<VideoSummary> videos;
  std::vector<std::string> unreadable;  ///< For each input that was not read in full, its path and the cause.
  std::filesystem::path detections;
};

DetectionSummary detect(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                        const Options& options = {}, const Progress& progress = {});

}  // namespace v0
}  // namespace hairline

#pragma GCC visibility pop

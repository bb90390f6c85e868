#include <algorithm>

#include "core/json.h"
#include "core/text.h"
#include "pipeline/detect_job.h"
#include "pipeline/diff_job.h"
#include "pipeline/inspect_job.h"
#include "report/summary.h"
#include "report/tables.h"
//
#include "api/calls.h"

namespace hairline::inline v0 {
namespace {

/// Runs the inner `job`, which takes `settings`, once the `options` are in them, and a progress function.
template <class Settings>
void run(Settings settings, const Options& options, const Progress& progress, const auto& job) {
  show_heap_a_large_block();
  with_public_errors([&] {
    if constexpr (requires { settings.inputs; }) {
      if (settings.inputs.empty()) throw UsageError("give at least one input");
    }
    if (settings.output.empty()) throw UsageError("give an output folder");
    bool stopped = false;  // Cores that finish an item after the cancellation do not ask again.
    const auto tell = [&](std::string_view activity, size_t done, size_t total) {
      stopped = stopped || (progress && !progress(activity, done, total));
      if (stopped) throw StopRequest();
    };
    run_job(read_options(options_of(settings), options), [&] { job(settings, tell); });
  });
}

Row to_row(const Json& object) {
  Row row;
  for (const auto& [column, value] : object.items()) {
    Row::Cell& cell = row.cells.emplace_back(column, Row::Cell()).second;
    if (value.is_boolean()) cell = value.get<bool>();
    if (value.is_number_integer()) cell = value.get<int64_t>();
    if (value.is_number_float()) cell = value.get<double>();
    if (value.is_string()) cell = value.get<std::string>();
  }
  return row;
}

const Row::Cell& cell_of(const Row& row, std::string_view column) {
  std::vector<std::string> columns;
  for (const auto& [name, cell] : row.cells) {
    if (name == column) return cell;
    columns.push_back(name);
  }
  throw std::invalid_argument(std::format("unknown column '{}'; {}", column, suggest(column, columns)));
}

template <class Settings>
std::vector<OptionHelp> describe() {
  Settings settings;
  int threads = 0;
  OptionList list = options_of(settings);
  std::vector<OptionHelp> described;
  for (const Option& option : list.threads(threads).all()) {
    described.push_back({option.name, option.placeholder, option.help, option.repeatable});
  }
  return described;
}

}  // namespace

std::string version() { return HAIRLINE_VERSION; }

Value::Value(double value) : text(std::format("{}", value)) {}

std::vector<OptionHelp> describe_options(std::string_view taker) {
  if (taker == "inspect") return describe<InspectOptions>();
  if (taker == "diff") return describe<DiffOptions>();
  if (taker == "detect") return describe<DetectOptions>();
  if (taker == "Detector") return describe<DetectorOptions>();
  throw std::invalid_argument(std::format("'{}' is not inspect, diff, detect or Detector", taker));
}

std::optional<double> Row::number(std::string_view column) const {
  const Cell& cell = cell_of(*this, column);
  if (const auto* whole = std::get_if<int64_t>(&cell)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&cell)) return *real;
  if (std::holds_alternative<std::monostate>(cell)) return std::nullopt;
  throw std::invalid_argument(std::format("the column '{}' holds no numbers", column));
}

std::string Row::text(std::string_view column) const {
  const auto print = []<class T>(const T& value) {
    if constexpr (std::is_same_v<T, std::monostate>) {
      return std::string();
    } else {
      return std::format("{}", value);
    }
  };
  return std::visit(print, cell_of(*this, column));
}

Inspection inspect(const std::vector<fs::path>& inputs, const fs::path& output, const Options& options,
                   const Progress& progress) {
  Inspection result{.report = output / "report.html"};
  run(InspectOptions{.inputs = inputs, .output = output}, options, progress,
      [&](const InspectOptions& settings, const auto& tell) {
        const Survey survey = hairline::inspect(settings, tell);
        for (const SurveyCrack& crack : survey.cracks) result.cracks.push_back(to_row(crack_row(survey, crack)));
        for (const SurveyPhoto& photo : survey.photos) result.photos.push_back(to_row(photo_row(survey, photo)));
        for (const Json& element : element_rows(survey)) result.elements.push_back(to_row(element));
        for (const Statement& statement : summarise(survey)) result.summary.push_back(statement.text);
      });
  return result;
}

Changes diff(const fs::path& old_survey, const fs::path& new_survey, const fs::path& output, const Options& options,
             const Progress& progress) {
  Changes result{.report = output / "report.html", .carried_review = output / "carried-review.json"};
  run(DiffOptions{old_survey, new_survey, output}, options, progress,
      [&](const DiffOptions& settings, const auto& tell) {
        const DiffSummary summary = hairline::diff(settings, tell);
        for (const Json& row : summary.rows) result.cracks.push_back(to_row(row));
        for (const Statement& statement : summary.statements) result.summary.push_back(statement.text);
      });
  return result;
}

DetectionSummary detect(const std::vector<fs::path>& inputs, const fs::path& output, const Options& options,
                        const Progress& progress) {
  DetectSummary inner;
  run(DetectOptions{.inputs = inputs, .output = output}, options, progress,
      [&](const DetectOptions& settings, const auto& tell) { inner = hairline::detect(settings, tell); });
  DetectionSummary result{inner.photos, inner.cracks, {}, inner.unreadable, output / "detections.json"};
  for (const auto& [name, frames, dropped, rate, median, p99] : inner.videos) {
    result.videos.push_back({name, frames, dropped, rate, median, p99});
  }
  return result;
}

}  // namespace hairline::inline v0

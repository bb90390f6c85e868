#include <algorithm>
#include <iostream>

#include "commands/commands.h"
#include "core/json.h"
#include "core/values.h"
#include "pipeline/dataset_job.h"

namespace hairline {
namespace {

struct DatasetArguments {
  DatasetInput input;
  ConvertOptions convert;
  SplitOptions split;
  int anchors = 9;
  int input_size = 416;
  bool json = false;
};

LabelFormat parse_format(const std::string& name) {
  return static_cast<LabelFormat>(parse_choice(name, kLabelFormats));
}

std::array<double, 3> parse_shares(const std::string& text) {
  const auto words = split(text, "/:, %");
  std::array<double, 3> shares{};
  if (words.size() < 2 || words.size() > 3) throw Error("give two or three percentages, such as 80/10/10");
  for (size_t i = 0; i < words.size(); ++i) shares[i] = parse_in_range(words[i], 0, 100);
  const double sum = shares[0] + shares[1] + shares[2];
  if (std::abs(sum - 100) > 1 && std::abs(sum - 1) > 0.011) throw Error("they add up to {:g}, not 100", sum);
  for (double& share : shares) share /= sum;
  return shares;
}

/// Class names and file names are users' text, and may hold what would move a terminal's cursor.
void print(std::string line) {
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  std::cout << line << '\n';
}

std::string listing(const auto& counts) {
  std::vector<std::string> items;
  items.reserve(counts.size());
  for (const auto& [name, count] : counts) items.push_back(std::format("{} {}", name, count));
  return join(items);
}

void print_json(const DatasetSummary& summary) {
  Json classes = Json::array();
  for (const auto& [name, objects] : summary.classes) classes.push_back({{"name", name}, {"objects", objects}});
  Json problems = Json::array();
  for (const auto& [file, message, fatal] : summary.problems) {
    problems.push_back({{"file", file.string()}, {"level", fatal ? "error" : "warning"}, {"message", message}});
  }
  std::cout << to_text({{"format", name_of(summary.format)},
                        {"photos", summary.photos},
                        {"empty_photos", summary.empty_photos},
                        {"copies", summary.copies},
                        {"boxes", summary.boxes},
                        {"outlines", summary.outlines},
                        {"classes", classes},
                        {"sides", summary.sides},
                        {"problems", problems}})
            << '\n';
}

void print_summary(const DatasetSummary& summary, const fs::path& folder) {
  print(std::format("{}: {}, {} ({} with nothing labelled), {} and {} {}", folder.string(), name_of(summary.format),
                    count_of(summary.photos, "photo"), summary.empty_photos, count_of(summary.outlines, "outline"),
                    summary.boxes, summary.boxes == 1 ? "box" : "boxes"));
  print("Objects: " + listing(summary.classes));
  if (!summary.sides.empty()) print("Photos: " + listing(summary.sides));
  if (const auto& survey = summary.survey) {
    print(std::format("From the review: {}, {} rejected, {} in crack-free/, and {} left out as unreviewed",
                      count_of(survey->cracks, "crack"), survey->rejected, count_of(survey->negatives, "crop"),
                      count_of(survey->photos_left_out, "photo")));
  }
  if (summary.copies.empty()) return;
  const size_t largest = std::ranges::max(summary.copies, {}, &std::vector<std::string>::size).size();
  print(std::format("Copies: {} of up to {} photos, which --json lists", count_of(summary.copies.size(), "group"),
                    largest));
}

ExitCode exit_code(const std::vector<Problem>& problems) {
  return std::ranges::any_of(problems, &Problem::fatal) ? kSomeUnreadable : kDone;
}

/// Names each bad file, and leaves the warnings to `check`.
ExitCode complain_of(const std::vector<Problem>& problems) {
  size_t warnings = 0;
  for (const Problem& problem : problems) {
    if (problem.fatal) complain(problem.message);
    warnings += problem.fatal ? 0 : 1;
  }
  if (warnings > 0) complain(count_of(warnings, "warning") + ", which 'hairline dataset check' lists");
  return exit_code(problems);
}

ExitCode check(const DatasetArguments& arguments) {
  const fs::path& output = arguments.convert.output;
  const DatasetSummary summary = check_dataset(arguments.input, output, terminal_progress());
  if (arguments.json) {
    print_json(summary);
    return exit_code(summary.problems);
  }
  for (const bool fatal : {false, true}) {
    for (const Problem& problem : summary.problems) {
      if (problem.fatal == fatal) print((fatal ? "error: " : "warning: ") + problem.message);
    }
  }
  print_summary(summary, arguments.input.path);
  const size_t errors = std::ranges::count_if(summary.problems, &Problem::fatal);
  print(std::format("{}, {}", count_of(errors, "error"), count_of(summary.problems.size() - errors, "warning")));
  print(output.empty() ? "Add -o FOLDER for charts and samples" : "Plots: " + (output / "plots").string());
  return exit_code(summary.problems);
}

ExitCode report_written(const DatasetArguments& arguments, const DatasetSummary& summary) {
  if (arguments.json) {
    print_json(summary);
    return exit_code(summary.problems);
  }
  const ExitCode code = complain_of(summary.problems);
  print_summary(summary, arguments.convert.output);
  return code;
}

ExitCode anchors(const DatasetArguments& arguments) {
  const FittedAnchors fitted =
      fit_dataset_anchors(arguments.input, arguments.anchors, arguments.input_size, terminal_progress());
  const ExitCode code = complain_of(fitted.problems);
  Json sizes = Json::array();
  std::vector<std::string> pairs;
  for (const cv::Size2f size : fitted.sizes) {
    const cv::Size whole(std::max(1, cvRound(size.width)), std::max(1, cvRound(size.height)));
    sizes.push_back({whole.width, whole.height});
    pairs.push_back(std::format("[{}, {}]", whole.width, whole.height));
  }
  if (arguments.json) {
    print(to_text({{"anchors", sizes},
                   {"input_size", arguments.input_size},
                   {"boxes", fitted.boxes},
                   {"mean_iou", rounded(fitted.mean_iou, 4)}}));
  } else {
    print(std::format("# Width and height at an input of {} px. Mean IoU {:.3f} over {} boxes.", arguments.input_size,
                      fitted.mean_iou, fitted.boxes));
    print(std::format("anchors: [{}]", join(pairs)));
  }
  return code;
}

}  // namespace

void add_dataset(CommandLine& line) {
  const auto arguments = std::make_shared<DatasetArguments>();
  DatasetArguments& given = *arguments;
  const auto add = [&](const std::string& name, const std::string& description,
                       ExitCode (*run)(const DatasetArguments&)) {
    return line.add("dataset " + name, description, [=] { return run(*arguments); })
        .option("set", given.input.path, "A folder of labels and photos, or one label file")
        .required()
        .option("--photos", given.input.find.photos, "The folder of photos, if they are not with the labels")
        .option("--from", "FORMAT", "The format to read, if the folder holds several",
                [&given](const std::string& format) { given.input.find.format = parse_format(format); })
        .option("--classes", "NAME,...", "Keep only these classes, in this order",
                [&given](const std::string& names) {
                  for (const std::string_view each : split(names, ",")) given.input.classes.emplace_back(trim(each));
                })
        .flag("--json", given.json, "Print one JSON object")
        .threads();
  };
  const auto writing = [&](Command command) {
    return command.output(given.convert.output, "A new folder for the labels and copies of the photos")
        .option("--to", "FORMAT", join(kLabelFormats) + " (default: as the input)",
                [&given](const std::string& format) { given.convert.format = parse_format(format); })
        .flag("--boxes", given.convert.boxes, "Replace each outline by its box")
        .option("--chain", "PIXELS", "Cut each outline into a chain of boxes no longer than this",
                [&given](std::string_view text) {
                  given.convert.chain_px = cvRound(parse_in_range(text.substr(0, text.rfind("px")), 4, 100'000));
                });
  };
  line.add("dataset", "Check, convert and split labelled photos, and fit anchors to them", {});
  add("check", "Name each bad file, and plot the set", check)
      .option("-o,--output", given.convert.output, "A folder for the plots");
  writing(add("convert", "Write the labels in another format", [](const DatasetArguments& chosen) {
    return report_written(chosen, convert_dataset(chosen.input, chosen.convert, terminal_progress()));
  }));
  writing(add("split", "Share the photos among train, valid and test, keeping copies together",
              [](const DatasetArguments& chosen) {
                return report_written(chosen,
                                      split_dataset(chosen.input, chosen.split, chosen.convert, terminal_progress()));
              }))
      .option("--shares", "T/V/T [80/10/10]", "Percentages for train, valid and test",
              [&given](const std::string& text) { given.split.shares = parse_shares(text); })
      .integer("--seed", given.split.seed, 0, INT_MAX, "Another seed gives another split")
      .flag("--quick", given.split.quick, "Look only for copies of whole photos, not for crops and overlaps");
  add("anchors", "Fit anchor boxes by k-means on 1 - IoU", anchors)
      .integer("--count", given.anchors, 1, 100, "How many anchors")
      .integer("--input-size", given.input_size, 32, 8192,
               "The network's input, to which a photo's longer side is scaled");
}

}  // namespace hairline

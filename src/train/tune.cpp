#include "train/tune.h"

#include <algorithm>

#include "core/files.h"
#include "core/json.h"
#include "imaging/plot.h"
#include "pipeline/eval_job.h"
#include "train/recipe_file.h"
#include "train/run_folder.h"
#include "train/torch_model.h"

namespace hairline {
namespace {

constexpr std::array kOptimisers = {Optimiser::kSgd, Optimiser::kAdam};

BoxRecipe trial(BoxRecipe recipe, const std::string& sweep, Optimiser::Kind optimiser, int batch, double rate) {
  recipe.name = std::format("{}/{}-batch-{}-rate-{:g}", sweep, optimiser_names()[optimiser], batch, rate);
  recipe.optimiser.kind = optimiser;
  recipe.patience = 0;  // Runs are compared at the same length.
  for (BoxStage& stage : recipe.stages) {
    stage.batch = batch;
    stage.rates = {rate, rate / 100};
  }
  return recipe;
}

/// A sweep's rows, best first by `key`, and its charts.
std::string report(const std::vector<BoxRecipe>& trials, const std::string& sweep, const std::string& key,
                   const StudyOptions& options, FileSet& files, const Progress& progress) {
  const bool by_rate = key == "loss";
  const Hardware hardware = resolve(options.hardware);
  const LabelledSet validation = read_labelled_set(trials[0].validation);
  Json rows = Json::array();
  std::vector<Chart> charts;
  Chart summary{.title = by_rate ? "Last training loss" : "Validation AP50",
                .x_label = by_rate ? "learning rate" : "batch",
                .log_x = by_rate};
  for (const BoxRecipe& recipe : trials) {
    const std::string optimiser = optimiser_names()[recipe.optimiser.kind];
    const BoxStage& stage = recipe.stages[0];
    if (summary.series.empty() || summary.series.back().name != optimiser) {
      summary.series.push_back({.name = optimiser});
      charts.push_back({.title = "Training loss, " + optimiser, .x_label = "share of the run"});
    }
    Json& row = rows.emplace_back(
        Json{{"optimiser", optimiser}, {"batch", stage.batch}, {"learning_rate", stage.rates.highest}});
    for (const char* column : {"precision", "recall", "f1", "ap50", "loss", "note"}) row[column] = nullptr;
    const fs::path run = options.output / recipe.name;
    if (has_diverged(run)) {
      row["note"] = "diverged";
      continue;
    }
    const BoxScores scores = score_labelled(torch_model(load_checkpoint(run), hardware), validation, 0, progress).boxes;
    const std::vector<MetricsRow> metrics = read_metrics(read_file(run / "metrics.csv"));
    if (metrics.empty()) throw Error("{} is empty", run / "metrics.csv");
    row.update({{"precision", rounded(scores.precision, 3)},
                {"recall", rounded(scores.recall, 3)},
                {"f1", rounded(scores.f1, 3)},
                {"ap50", rounded(scores.ap50, 3)},
                {"loss", rounded(metrics.back().loss, 3)}});
    const double varied = by_rate ? stage.rates.highest : stage.batch;
    summary.series.back().points.emplace_back(varied, row[key].get<double>());
    Series& curve = charts.back().series.emplace_back(std::format("{} {:g}", sweep, varied));
    for (const MetricsRow& point : metrics)
      curve.points.emplace_back(1. * point.step / metrics.back().step, point.loss);
  }
  std::stable_sort(rows.begin(), rows.end(), [&](const Json& a, const Json& b) {
    if (a[key].is_null() || b[key].is_null()) return !a[key].is_null();
    return by_rate ? a[key] < b[key] : a[key] > b[key];
  });
  charts.push_back(summary);
  files.add(options.output / (sweep + ".svg"), plot_svg(charts));
  return std::format("The {} sweep, best {} first:\n\n{}", sweep, key, add_table(files, options.output / sweep, rows));
}

}  // namespace

std::string tune(const TuneOptions& options, const Progress& progress) {
  constexpr int kRateSweepEpochs = 100;
  const BoxRecipe recipe = load_box_recipe({options.recipe, options.study.data}, options.variant);
  if (recipe.validation.empty()) throw Error("{} needs a 'validation' set to rank the runs by", options.recipe);
  std::vector<BoxRecipe> batches;
  std::vector<BoxRecipe> rates;
  for (const Optimiser::Kind optimiser : kOptimisers) {
    for (const int batch : {2, 4, 8}) batches.push_back(trial(recipe, "batch", optimiser, batch, 0.01));
    for (const double rate : {1e-5, 1e-4, 1e-3, 1e-2, 1e-1}) {
      rates.emplace_back(trial(recipe, "rate", optimiser, 4, rate)).set_epochs(kRateSweepEpochs);
    }
  }
  std::vector<BoxRecipe> all = batches;
  all.insert(all.end(), rates.begin(), rates.end());
  const FolderLock lock = lock_study(options.study);
  train_all(all, options.study, progress);
  if (options.study.shard.is_set()) return options.study.shard.done_message("the tables");
  FileSet files;
  std::string tables = report(batches, "batch", "ap50", options.study, files, progress);
  tables += "\n" + report(rates, "rate", "loss", options.study, files, progress);
  files.commit();
  return tables;
}

}  // namespace hairline

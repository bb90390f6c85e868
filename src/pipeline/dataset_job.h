#pragma once

#include <array>

#include "pipeline/dataset.h"
#include "pipeline/survey_labels.h"

namespace hairline {

struct DatasetSummary {
  LabelFormat format;
  size_t photos = 0;
  size_t empty_photos = 0;
  size_t boxes = 0;
  size_t outlines = 0;
  /// The groups of photos that repeat each other, where they were compared.
  std::vector<std::vector<std::string>> copies;
  std::vector<std::pair<std::string, size_t>> classes;  ///< With their objects.
  std::map<std::string, size_t> sides;                  ///< With their photos.
  std::vector<Problem> problems;
  std::optional<SurveyLabels> survey;  ///< Where the labels came from one.
};

/// Reads every photo and label. Unless `output` is empty, draws the set in `output/plots`.
DatasetSummary check_dataset(const DatasetInput& input, const fs::path& output, const Progress& progress);

struct ConvertOptions {
  fs::path output;                    ///< A new or empty folder, which appears only once it is complete.
  std::optional<LabelFormat> format;  ///< By default the input's, or COCO where that cannot hold the set.
  bool boxes = false;                 ///< Each outline becomes its box.
  int chain_px = 0;                   ///< Above zero, each outline becomes a chain of boxes no longer than this.
};

/// Converting and splitting leave out the photos whose files are bad. Converting also takes a reviewed survey.
DatasetSummary convert_dataset(const DatasetInput& input, const ConvertOptions& options, const Progress& progress);

struct SplitOptions {
  std::array<double, 3> shares = {0.8, 0.1, 0.1};  ///< Train, valid and test.
  int seed = 1;
  bool quick = false;  ///< Looks only for copies of whole photos.
};

DatasetSummary split_dataset(const DatasetInput& input, const SplitOptions& split, const ConvertOptions& options,
                             const Progress& progress);

struct FittedAnchors {
  std::vector<cv::Size2f> sizes;  ///< In pixels of the network's input.
  double mean_iou;
  size_t boxes;
  std::vector<Problem> problems;
};

/// Each photo's longer side is scaled to `input_size`. Of a split set, only the training side counts.
FittedAnchors fit_dataset_anchors(const DatasetInput& input, int count, int input_size, const Progress& progress);

}  // namespace hairline

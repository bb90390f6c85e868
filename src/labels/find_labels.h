#pragma once

#include "labels/formats.h"

namespace hairline {

struct Problem {
  fs::path file;
  std::string message;  ///< It names the file.
  bool fatal = false;   ///< The file cannot be used. Otherwise it can, but deserves a look.
};

struct FindOptions {
  std::optional<LabelFormat> format;  ///< Needed only where a folder holds several.
  fs::path photos;                    ///< Needed only where they are not with the labels.
};

struct FoundLabels {
  /// Without the photos whose labels are bad. A photo that is missing, or lies inside its label file, has no path.
  LabelledSet set;
  LabelFormat format;
  std::vector<Problem> problems;
};

/// Finds the label files in a folder, tells their format from their content, and pairs them with their photos. Throws
/// only where there is no set to speak of.
FoundLabels find_labels(const fs::path& folder_or_file, const FindOptions& options = {});

}  // namespace hairline

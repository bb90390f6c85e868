#pragma once

#include "camera/calibration_file.h"
#include "camera/scale_settings.h"
#include "measure/standard.h"

namespace hairline {

/// A part of the structure, such as one pier, whose photos share a folder.
struct Element {
  std::string name;
  fs::path folder;
  std::vector<Standard> standards;
  ScaleSettings scale;
  std::optional<Calibration> calibration;
};

struct Site {
  std::string structure;
  /// The first has no name, and takes the photos that no other does.
  std::vector<Element> elements;

  /// The element with the deepest folder that holds `photo`.
  [[nodiscard]] size_t element_of(const fs::path& photo) const;
};

/// Reads a site file, or makes a site of the unnamed element alone where `file` is empty. Elements start from the
/// `standard` and `scale` given; one that has a scale of its own takes no other. Their folders are looked for in the
/// `inputs`, beside the inputs, and beside the file.
Site load_site(const fs::path& file, const std::vector<fs::path>& inputs, const std::string& standard,
               const ScaleSettings& scale);

}  // namespace hairline

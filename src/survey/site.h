#pragma once

#include "camera/calibration_file.h"
#include "camera/scale_settings.h"
#include "measure/standard.h"

namespace hairline {

enum class Measure : uint8_t { kArea, kLength, kEach };

inline const std::vector<std::string> kMeasureNames = {"area", "length", "each"};

/// How an element's quantities are counted.
struct Counting {
  Measure measure = Measure::kArea;
  std::optional<double> total;  ///< In millimetres or square millimetres, from the owner's inventory.
  bool upright = false;         ///< Whether a length runs down the photos instead of across them.
  double cell_mm = 304.8;       ///< Each cell takes its worst crack's state. AASHTO counts by the foot.
};

/// A part of the structure, such as one pier, whose photos share a folder.
struct Element {
  std::string name;
  fs::path folder;
  std::vector<Standard> standards;
  ScaleSettings scale;
  std::optional<Calibration> calibration;
  Counting counting;
};

/// What the report's cover says of an inspection. Any of it may be unknown.
struct Cover {
  std::string structure;
  std::string date;
  std::string inspector;
  std::optional<double> temperature_c;
};

/// One entry of the cover, as both the command line and the site file take it.
struct CoverKey {
  std::string name;
  std::string placeholder;
  std::string help;
  std::function<void(Cover&, const std::string&)> read;
};

const std::vector<CoverKey>& cover_keys();

struct Site {
  Cover cover;
  /// The first has no name, and takes the photos that no other does.
  std::vector<Element> elements;

  /// The element with the deepest folder that holds `photo`.
  [[nodiscard]] size_t element_of(const fs::path& photo) const;
};

/// Reads a site file, or makes a site of the unnamed element alone where `file` is empty. Elements start from the
/// `standard` and `scale` given; one that has a scale of its own takes no other. Their folders are looked for in the
/// `inputs`, beside the inputs, and beside the file. What `cover` says replaces what the file does.
Site load_site(const fs::path& file, const std::vector<fs::path>& inputs, const std::string& standard,
               const ScaleSettings& scale, const Cover& cover = {});

}  // namespace hairline

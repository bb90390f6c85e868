#pragma once

#include "core/error.h"
#include "imaging/pyramid.h"
#include "measure/stations.h"

/// The report shows each photo as a small preview, overlaid near the cracks with squares at full resolution. That keeps
/// the folder whole without the photos, at a fraction of their size.
namespace hairline {

inline constexpr int kDetailTilePx = 128;

/// Writes a photo's preview and its squares, packed into one picture. Returns each square's column and row in the
/// photo.
std::vector<cv::Point> write_pictures(const fs::path& assets, const std::string& key, const Pyramid& pyramid,
                                      const std::vector<MeasuredCrack>& cracks);

/// How many times smaller than a photo its preview is.
int preview_factor(cv::Size photo);

/// The files that `write_pictures` makes.
std::vector<fs::path> picture_files(const fs::path& assets, const std::string& key,
                                    const std::vector<cv::Point>& tiles);

}  // namespace hairline

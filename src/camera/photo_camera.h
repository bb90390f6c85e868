#pragma once

#include "camera/calibration_file.h"
#include "camera/camera_table.h"
#include "media/metadata.h"

namespace hairline {

struct PhotoCamera {
  std::optional<Camera> camera;    ///< For the upright photo.
  std::vector<std::string> notes;  ///< Why a calibration was not used, or why there is no camera.
};

/// The best that is known of a photo's camera, allowing for zoom, cropping and resizing. In order: the `calibration`
/// where it fits, DJI's DewarpData, the camera table, the maker's focal length in pixels, EXIF's sensor resolution, and
/// the 35 mm equivalent.
PhotoCamera find_camera(const Metadata& metadata, cv::Size upright_size, const std::optional<Calibration>& calibration,
                        const std::vector<KnownCamera>& table);

}  // namespace hairline

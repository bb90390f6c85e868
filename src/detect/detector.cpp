#include "detect/detector.h"

namespace hairline {

std::vector<Crack> detect_cracks(const Model& model, const cv::Mat3b& photo, int tile_px) {
  return decode_map(predict_map(model, photo, tile_px), model.info.thresholds);
}

}  // namespace hairline

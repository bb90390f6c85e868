#include "detect/yolo.h"

#include "core/error.h"

namespace hairline {
namespace {

const float* floats_of(const cv::Mat& output, size_t expected) {
  if (output.depth() != CV_32F || output.total() * output.channels() != expected)
    throw Error("the model's output does not match its metadata");
  return output.ptr<float>();
}

std::vector<Box> read_list(const cv::Mat& output, float least) {
  constexpr int kColumns = 6;
  std::vector<Box> boxes;
  const float* row = floats_of(output, output.rows * kColumns);
  for (int i = 0; i < output.rows; ++i, row += kColumns) {
    if (row[4] >= least) boxes.push_back({{row[0], row[1], row[2], row[3]}, cvRound(row[5]), row[4]});
  }
  return boxes;
}

}  // namespace

cv::Rect2f decode_box(Head head, const float* logits, cv::Point cell, int stride, cv::Size2f anchor) {
  const auto position = [&](float logit, int index) {
    return (static_cast<float>(index) + 0.5F + centre_reach(head) * (sigmoid(logit) - 0.5F)) *
           static_cast<float>(stride);
  };
  const auto factor = [&](float logit) {
    return head == Head::kYoloV7 ? std::pow(2 * sigmoid(logit), 2.F) : std::exp(std::min(logit, kMaxSizeLogit));
  };
  return centred({position(logits[0], cell.x), position(logits[1], cell.y)},
                 {anchor.width * factor(logits[2]), anchor.height * factor(logits[3])});
}

std::vector<Box> decode_boxes(const ModelInfo& info, const std::vector<cv::Mat>& outputs, cv::Size size, float least) {
  if (info.head == Head::kList) return read_list(outputs.at(0), least);
  const int classes = static_cast<int>(info.classes.size());
  const int shapes = info.boxes.anchors_per_level();
  const float least_logit = std::log(least / (1 - least));
  std::vector<Box> boxes;
  for (size_t level = 0; level < info.boxes.strides.size(); ++level) {
    const int stride = info.boxes.strides[level];
    const cv::Size grid = size / stride;
    const float* logits = floats_of(outputs.at(level), grid.area() * shapes * (kFirstClass + classes));
    for (int slot = 0; slot < grid.area() * shapes; ++slot, logits += kFirstClass + classes) {
      for (int label = 0; logits[kObjectness] >= least_logit && label < classes; ++label) {
        // One class has nothing to be told from, and its logit is not trained.
        const float confidence =
            sigmoid(logits[kObjectness]) * (classes > 1 ? sigmoid(logits[kFirstClass + label]) : 1);
        if (confidence < least) continue;
        const cv::Point cell(slot / shapes % grid.width, slot / shapes / grid.width);
        boxes.push_back(
            {decode_box(info.head, logits, cell, stride, info.boxes.anchors[level * shapes + slot % shapes]), label,
             confidence});
      }
    }
  }
  return boxes;
}

}  // namespace hairline

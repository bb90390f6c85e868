#include <gtest/gtest.h>

#include "zoo/architectures.h"

namespace hairline {

// The expected counts are those of the architectures' public implementations.
TEST(Zoo, ParameterCountsAreThePublishedOnes) {
  const std::vector<std::tuple<std::string, int64_t, int64_t>> counts = {
      {"yolov3", 61'949'149, 61'523'734},
      {"yolov4", 64'363'101, 63'937'686},
      {"yolov4-mobilenet-v1", 12'692'029, 12'266'614},
      {"yolov4-mobilenet-v2", 10'801'149, 10'375'734},
      {"yolov4-mobilenet-v3", 11'729'069, 11'303'654},
      {"yolov4-ghostnet", 11'428'545, 11'003'130},
      {"yolov4-densenet-121", 16'438'909, 16'013'494},
      {"improved-yolov4", 6'056'606, 5'874'116},
      {"yolov7", 37'620'125, 37'194'710}};
  for (const auto& [name, of_80, of_1] : counts) {
    EXPECT_EQ(cost({.name = name, .classes = 80, .attention = Attention::kNone}, 416).parameters, of_80) << name;
    EXPECT_EQ(cost({.name = name, .classes = 1, .attention = Attention::kNone}, 416).parameters, of_1) << name;
  }
  EXPECT_EQ(cost({.name = "improved-yolov4", .attention = Attention::kEca}, 416).parameters, 5'874'116 + 15);
  EXPECT_EQ(cost({.name = "improved-yolov4", .attention = Attention::kSe}, 416).parameters, 5'874'116 + 43'008);
  EXPECT_EQ(cost({.name = "yolov7", .classes = 80}, 640).folded_parameters, 36'905'341);
  // The published count leaves out the gains and biases of ResNet-50's 26,560 batch-norm channels, which we train.
  EXPECT_EQ(cost({.name = "faster-rcnn", .classes = 90}, 416).parameters, 41'755'286 + 2 * 26'560);
}

TEST(Zoo, FlopsAreThePublishedOnes) {
  for (const auto& [name, gigaflops] :
       {std::pair("yolov3", 65.9), {"yolov4", 60.1}, {"improved-yolov4", 6.9}, {"yolov7", 104.5}}) {
    const Cost found = cost({.name = name, .classes = 80}, find_architecture(name).input_px);
    EXPECT_NEAR(static_cast<double>(found.flops) / 1e9, gigaflops, 0.06) << name;
  }
}

}  // namespace hairline

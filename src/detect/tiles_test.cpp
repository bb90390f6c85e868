#include "detect/tiles.h"

#include <gtest/gtest.h>

#include "core/random.h"

namespace hairline {

TEST(Tiles, OfAnyPhotoCoverItExactlyOnTheGridAndSeeTheirMargin) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    Random random{seed};
    const auto any_size = [&](float least, float most) {
      return cv::Size{cvRound(random.log_uniform(least, most)), cvRound(random.log_uniform(least, most))};
    };
    const cv::Size photo = any_size(1, 20'000);
    const int stride = 1 << random.integer(0, 6);
    const int margin = random.integer(0, 200);
    const cv::Size largest = any_size(1, 6000) + photo / 12;
    const std::vector<Tile> tiles = plan_tiles(photo, largest, stride, margin);

    const cv::Rect padded({}, tiles.back().kept.br());
    ASSERT_TRUE(padded.width >= photo.width && padded.width < photo.width + stride);
    ASSERT_TRUE(padded.height >= photo.height && padded.height < photo.height + stride);
    int area = 0;
    for (size_t i = 0; i < tiles.size(); ++i) {
      const auto [seen, kept] = tiles[i];
      area += kept.area();
      for (size_t j = 0; j < i; ++j) ASSERT_TRUE((kept & tiles[j].kept).empty());
      ASSERT_FALSE((kept & cv::Rect({}, photo)).empty());
      ASSERT_TRUE(kept.width <= std::max(stride, largest.width) && kept.height <= std::max(stride, largest.height));
      for (const cv::Rect rect : {seen, kept}) ASSERT_EQ((rect.x | rect.y | rect.width | rect.height) % stride, 0);
      const cv::Rect needed = (kept - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) & padded;
      ASSERT_EQ(seen & needed, needed);
      ASSERT_EQ(seen & padded, seen);
    }
    ASSERT_EQ(area, padded.area());
  }
}

}  // namespace hairline

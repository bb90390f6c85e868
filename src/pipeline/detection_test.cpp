#include <atomic>
#include <opencv2/imgproc.hpp>

#include "core/testing.h"
#include "detect/box_detector.h"
#include "detect/detector.h"
#include "detect/tiles.h"
#include "imaging/draw.h"
#include "metrics/mask_scores.h"
#include "pipeline/models.h"
#include "synth/shot.h"

namespace hairline {
namespace {

Shot cracked_wall(int cracks, double narrowest_px, double widest_px) {
  const Camera camera = Camera::ideal({1900, 1400}, 2000);
  Random random{5};
  Wall wall = make_wall(camera.size, 1, random);
  add_cracks(wall, cracks, narrowest_px, widest_px, random);
  return shoot(wall, camera, aim_at({camera.centre.x, camera.centre.y, 0}, 2000), {}, random);
}

double agreement(const std::vector<Crack>& cracks, const cv::Mat1b& mask, int tolerance = kDefaultTolerancePx) {
  return compare_masks(draw_mask(cracks, mask.size()), mask, tolerance).centreline_iou();
}

/// Asks for batches, as an engine on a GPU does.
struct BatchingEngine final : Engine {
  void run(const cv::Mat3b& image, const Reader& read) const override { inner->run(image, read); }
  void run_batch(const std::vector<cv::Mat3b>& images, const Reader& read) const override {
    batched += images.size() > 1 ? images.size() : 0;
    inner->run_batch(images, read);
  }
  [[nodiscard]] size_t batch_pixels() const override { return size_t{5} * 256 * 256; }
  [[nodiscard]] ModelMetadata metadata() const override { return inner->metadata(); }
  [[nodiscard]] std::string name() const override { return inner->name(); }

  std::shared_ptr<const Engine> inner;
  mutable std::atomic<size_t> batched = 0;
};

}  // namespace

TEST(BoxModel, FindsTheSameInBatchesAsTileByTile) {
  const cv::Mat3b photo = cracked_wall(8, 5, 12).photo(cv::Rect(0, 0, 1400, 1000));
  Model model = load_model("improved-yolov4");
  const std::vector<TileBoxes> singly = find_boxes(model, photo, 0.05F);
  const auto engine = std::make_shared<BatchingEngine>();
  engine->inner = std::exchange(model.engine, engine);
  const std::vector<TileBoxes> together = find_boxes(model, photo, 0.05F);
  ASSERT_EQ(engine->batched, singly.size());
  EXPECT_FALSE(merge_tiles(singly, model.info.boxes).empty());
  for (size_t i = 0; i < singly.size(); ++i)
    EXPECT_TRUE(std::ranges::equal(singly[i].boxes, together[i].boxes, {}, &Box::rect, &Box::rect)) << i;
}

TEST(Tiles, CoverThePhotoOnceOnTheNetworksGrid) {
  Random random{1};
  for (int i = 0; i < 200; ++i) {
    const cv::Size size{random.integer(1, 900), random.integer(1, 900)};
    const std::vector<Tile> tiles = plan_tiles(size, {random.integer(32, 500), random.integer(32, 500)}, 32, 96);
    cv::Mat1b uses(cv::Size(tiles.back().kept.br()), 0);
    for (const Tile& tile : tiles) {
      uses(tile.kept) += 1;
      ASSERT_EQ(tile.seen & tile.kept, tile.kept);
      ASSERT_EQ((tile.seen.x | tile.seen.y | tile.seen.width | tile.seen.height) % 32, 0);
    }
    ASSERT_EQ(cv::countNonZero(uses(cv::Rect({}, size)) != 1), 0);
  }
}

TEST(DefaultModel, TiledAndUntiledResultsAgree) {
  const Shot shot = cracked_wall(8, 0.7, 12);
  const Model model = load_model("default");
  const std::vector<Crack> whole = detect_cracks(model, shot.photo);
  const std::vector<Crack> tiled = detect_cracks(model, shot.photo, 384);
  EXPECT_GE(agreement(tiled, draw_mask(whole, shot.photo.size())), 0.99);
  EXPECT_EQ(tiled.size(), whole.size());
}

TEST(DefaultModel, FindsRenderedCracksInInt8AsInFloats) {
  const Shot shot = cracked_wall(8, 0.7, 12);
  const double int8 = agreement(detect_cracks(load_model("default"), shot.photo), shot.mask);
  EXPECT_GE(int8, 0.93);
  EXPECT_NEAR(int8, agreement(detect_cracks(load_model("default-f32"), shot.photo), shot.mask), 0.01);
}

TEST(DefaultModel, TracesAVeryWideCrackAsOne) {
  for (const int width : {30, 100}) {
    const Shot shot = cracked_wall(1, width, width);
    const std::vector<Crack> cracks = detect_cracks(load_model("default"), shot.photo);
    ASSERT_EQ(cracks.size(), 1) << width;
    cv::Mat1b centreline(shot.mask.size(), 0);
    for (const Stroke& stroke : shot.cracks.at(0))
      cv::polylines(centreline, std::vector<cv::Point>(stroke.points.begin(), stroke.points.end()), false, 255);
    EXPECT_GE(agreement(cracks, centreline, width / 3), 0.9) << width;
  }
}

TEST(DefaultModel, FindsNothingOnSoundConcreteOfAnySize) {
  const Model model = load_model("default");
  const cv::Mat3b photo = cracked_wall(0, 1, 1).photo;
  for (const cv::Size size : {photo.size(), cv::Size(1, 1), cv::Size(3, 700), cv::Size(333, 45)}) {
    EXPECT_TRUE(detect_cracks(model, photo(cv::Rect({}, size))).empty()) << size;
  }
}

}  // namespace hairline

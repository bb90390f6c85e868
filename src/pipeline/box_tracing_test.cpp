#include <gtest/gtest.h>

#include "detect/box_centrelines.h"
#include "detect/detector.h"
#include "pipeline/models.h"
#include "synth/shot.h"

namespace hairline {

TEST(BoxTracing, OneSmallBoxGivesItsWholeCrackThinOrWide) {
  const Model model = load_model("improved-yolov4");
  for (const double width_px : {3, 90}) {
    const Camera camera = Camera::ideal({2600, 1600}, 3000);
    Random random{3};
    Wall wall = make_wall(camera.size, 1, random);
    add_cracks(wall, 1, width_px, width_px, random);
    const cv::Mat3b photo = shoot(wall, camera, aim_at({camera.centre.x, camera.centre.y, 0}, 3000), {}, random).photo;
    const Crack whole = detect_cracks(*model.tracer, photo).at(0);
    const Polyline& line = whole.branches[0].points;
    const Box box{centred(line[line.size() / 2], {160, 160})};

    const std::vector<Crack> traced = trace_in_boxes(model, photo, {{.tile = {{}, photo.size()}, .boxes = {box}}});
    ASSERT_GT(length(whole), 1000);
    ASSERT_EQ(traced.size(), 1) << width_px;
    EXPECT_NEAR(length(traced[0]), length(whole), 0.1 * length(whole)) << width_px;
  }
}

}  // namespace hairline

// COLMAP's three files, as text and as binary, and OpenSfM's one.

#include "camera/reconstruction.h"

#include "core/files.h"
#include "fuzz.h"

namespace hairline::fuzz {
namespace {

const std::string kBetweenFiles = "\n====\n";

template <class... Fields>
std::string packed(Fields... fields) {
  return (std::string(reinterpret_cast<const char*>(&fields), sizeof fields) + ...);
}

void check(const Reconstruction& model) {
  for (const PosedPhoto& photo : model.photos) require(std::isfinite(cv::norm(photo.pose.centre())));
  for (const cv::Vec3d& point : model.points) require(std::isfinite(cv::norm(point)));
  reprojection_error(model);
}

}  // namespace

std::vector<std::string> seeds() {
  const Scratch scratch;
  const Reconstruction model{
      .photos = {{"a.jpg", Camera::ideal({640, 480}, 500), facing_plane(10, 5, 0), {{{320, 240}, 0}}}},
      .points = {{1, 2, 3}}};
  write_colmap(scratch / "", model);
  write_opensfm(scratch / "a.json", model);
  using Count = uint64_t;
  return {read_file(scratch / "a.json"),
          read_file(scratch / "cameras.txt") + kBetweenFiles + read_file(scratch / "points3D.txt") + kBetweenFiles +
              read_file(scratch / "images.txt"),
          packed(Count{1}, 7, 1, Count{640}, Count{480}, 500., 510., 320., 240.) + kBetweenFiles +
              packed(Count{1}, Count{9}, 1., 2., 10., '\0', '\0', '\0', 0.5, Count{1}, 1, 1) + kBetweenFiles +
              packed(Count{1}, 1, 1., 0., 0., 0., 0., 0., 0., 7, 'a', '\0', Count{1}, 370., 342., Count{9})};
}

void read(std::string_view input) {
  if (input.find(kBetweenFiles) == std::string_view::npos) {
    for (const Reconstruction& model : read_opensfm(saved("a.json", input))) check(model);
    return;
  }
  const std::string kind = input.find('\0') == std::string_view::npos ? "txt" : "bin";
  fs::path folder;
  for (const char* name : {"cameras", "points3D", "images"}) {
    const std::string_view file = input.substr(0, input.find(kBetweenFiles));
    folder = saved(std::format("{0}/{1}.{0}", kind, name), file).parent_path();
    input.remove_prefix(std::min(input.size(), file.size() + kBetweenFiles.size()));
  }
  check(read_colmap(folder));
}

}  // namespace hairline::fuzz

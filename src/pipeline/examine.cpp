#include "pipeline/examine.h"

#include <algorithm>

#include "camera/marker.h"
#include "core/files.h"
#include "core/parallel.h"
#include "detect/detector.h"
#include "imaging/trace.h"
#include "labels/masks.h"
#include "media/photo.h"
#include "pipeline/models.h"
#include "pipeline/saved_results.h"
#include "pipeline/video_frames.h"
#include "report/pictures.h"

namespace hairline {
namespace {

fs::path saved_file(const fs::path& output, const SurveyPhoto& photo, const char* kind) {
  return output / "saved" / (photo.key + "." + kind);
}

/// The first that exists of the names that a mask may have; otherwise the usual one.
fs::path find_mask(const fs::path& usual) {
  for (const char* extension : {".png", ".PNG", ".tif", ".tiff", ".bmp", ".jpg"}) {
    if (fs::path other = fs::path(usual).replace_extension(extension); fs::exists(other)) return other;
  }
  return usual;
}

std::vector<Crack> trace_mask(const fs::path& mask, std::string_view bytes, const SurveyPhoto& photo, cv::Size size) {
  constexpr double kShortestPx = 10;  // Anything shorter is a crumb, with no direction to measure across.
  if (!fs::exists(mask)) throw Error("{} has no mask: {} is missing", photo.file.path, mask);
  if (fs::equivalent(mask, photo.file.path))
    throw Error("{} has no mask: --from-masks leads to the photo itself", mask);
  std::vector<Crack> cracks = trace(decode_mask(bytes, mask, size), 1);
  std::erase_if(cracks, [](const Crack& crack) { return length(crack) < kShortestPx; });
  sort_longest_first(cracks);
  return cracks;
}

/// What only some surveys want of a photo.
struct Needs {
  bool features;
  bool markers;
};

class Examiner {
 public:
  Examiner(const CrackSource& source, fs::path output) : output_(std::move(output)) {
    if (source.masks.empty()) model_ = load_model(source.model, source.device);
  }

  [[nodiscard]] const std::optional<Model>& model() const { return model_; }

  void examine(SurveyPhoto& photo, const fs::path& mask, Needs needs) const {
    const std::string bytes = read_photo_bytes(photo.file.path);
    photo.fingerprint = fingerprint(bytes);
    photo.metadata = read_metadata(bytes);
    const std::string source = model_             ? model_->fingerprint + model_->engine->name()
                               : fs::exists(mask) ? read_file(mask)
                                                  : "";
    photo.key = fingerprint(std::format("{} {} {} {}", HAIRLINE_VERSION, kAlgorithmVersion, photo.fingerprint, source));

    std::optional<Pyramid> decoded;
    const auto pixels = [&]() -> const Pyramid& { return decoded ? *decoded : decoded.emplace(decode_photo(bytes)); };
    auto result = load_result(saved_file(output_, photo, "result"));
    const auto present = [](const fs::path& file) {
      return fs::exists(file) && !fs::is_empty(file);
    };  // As a power cut leaves it.
    const bool whole =
        result && std::ranges::all_of(picture_files(output_ / "assets", photo.key, result->detail_tiles), present);
    photo.result = whole ? std::move(*result) : work_out(photo, pixels(), mask, source);
    if (const fs::path file = saved_file(output_, photo, "features"); needs.features && !is_whole(file)) {
      save_features(file, find_features(pixels()));
    }
    if (const fs::path file = saved_file(output_, photo, "markers"); needs.markers) {
      const auto markers = load_markers(file);
      photo.markers = markers ? *markers : find_markers(pixels().photo());
      if (!markers) save_markers(file, photo.markers);
    }
  }

 private:
  [[nodiscard]] PhotoResult work_out(const SurveyPhoto& photo, const Pyramid& pyramid, const fs::path& mask,
                                     std::string_view mask_bytes) const {
    const cv::Mat3b& pixels = pyramid.photo();
    const std::vector<Crack> cracks =
        model_ ? detect_cracks(*model_, pyramid) : trace_mask(mask, mask_bytes, photo, pixels.size());
    PhotoResult result{
        .size = pixels.size(), .quality = assess_quality(pixels), .cracks = measure_cracks(pixels, cracks, !model_)};
    result.detail_tiles = write_pictures(output_ / "assets", photo.key, pyramid, result.cracks);
    save_result(saved_file(output_, photo, "result"), result);
    return result;
  }

  fs::path output_;
  std::optional<Model> model_;
};

}  // namespace

void examine_photos(Survey& survey, const CrackSource& source, const fs::path& output, const Progress& progress,
                    Shard shard) {
  const Examiner examiner(source, output);
  const std::optional<Model>& model = examiner.model();
  survey.detector = model ? "the model " + fs::path(model->name).filename().string() : "the user's masks";
  survey.detector_fingerprint = model ? model->fingerprint : "";
  std::vector<PhotoFile> files;
  files.reserve(survey.photos.size());
  for (const SurveyPhoto& photo : survey.photos) files.push_back(photo.file);
  const std::vector<fs::path> mask_names = companion_names(files, ".png");

  parallel_for(files.size(), "Inspecting", progress, [&](size_t i) {
    SurveyPhoto& photo = survey.photos[i];
    if (!photo.inspected() || !shard.holds(i)) return;
    const fs::path mask = model ? fs::path() : find_mask(source.masks / mask_names[i]);
    try {
      examiner.examine(photo, mask,
                       {.features = files.size() > 1, .markers = survey.element_of(photo).scale.marker.has_value()});
    } catch (const UnreadablePhoto& error) {
      photo.status = Status::kUnreadable;
      photo.reasons = {error.what()};
    }
  });
}

FeatureSource saved_features(const fs::path& output) {
  const auto whole = [output](const SurveyPhoto& photo) {
    auto features = load_features(saved_file(output, photo, "features"));
    if (!features)
      throw Error("{} was removed or damaged during the run; run again", saved_file(output, photo, "features"));
    return std::move(*features);
  };
  const auto part = [](const SurveyPhoto& photo, cv::Rect area) {
    return find_features(read_photo(photo.file.path)(area));
  };
  return {.whole = whole, .part = part};
}

void remove_unused_results(const Survey& survey, const fs::path& output) {
  std::set<fs::path> used;
  for (const SurveyPhoto& photo : survey.photos) {
    for (const char* kind : {"result", "features", "markers"}) used.insert(saved_file(output, photo, kind));
  }
  remove_other_files(output / "saved", used);
  remove_unused_frames(survey, output);
}

}  // namespace hairline

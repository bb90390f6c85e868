// hairline._core: the public C++ interface, with Python's types.

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <climits>
#include <format>

#include "keywords.h"

namespace nb = nanobind;
using namespace nb::literals;

namespace hairline::python {
namespace {

using Path = std::filesystem::path;
using Pixels = nb::ndarray<const uint8_t, nb::device::cpu>;

/// Results name files, whose bytes need not be UTF-8.
nb::str to_text(const std::string& text) { return nb::steal<nb::str>(PyUnicode_DecodeFSDefault(text.c_str())); }

nb::typed<nb::list, nb::str> to_texts(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_text(text));
  return list;
}

nb::typed<nb::list, nb::typed<nb::dict, nb::str, nb::any>> to_dicts(const std::vector<Row>& rows) {
  nb::list list;
  for (const Row& row : rows) {
    nb::dict entry;
    for (const auto& [column, cell] : row.cells) {
      const auto* text = std::get_if<std::string>(&cell);
      entry[column.c_str()] = text != nullptr ? to_text(*text) : nb::cast(cell);
    }
    list.append(entry);
  }
  return list;
}

/// Calls `use` with the array's own memory and without the GIL. Only an array whose pixels are not packed within their
/// rows, such as `image[..., ::-1]`, is copied.
template <class Use>
std::vector<Crack> with_image(nb::handle given, std::string_view order, const Use& use) {
  if (order != "bgr" && order != "rgb") throw nb::value_error("order must be 'bgr' or 'rgb'");
  Pixels array;
  if (!nb::try_cast(given, array, false) || (array.ndim() != 2 && array.ndim() != 3)) {
    throw nb::type_error("the image must be an array of uint8, of shape (height, width) or (height, width, channels)");
  }
  const auto side = [&](size_t axis) { return static_cast<int>(std::min<size_t>(array.shape(axis), INT_MAX)); };
  const int channels = array.ndim() == 2 ? 1 : side(2);
  const Layout layout = Image::layout_for(channels, order == "rgb");
  if (array.stride(1) != channels || (channels > 1 && array.stride(2) != 1) ||
      array.stride(0) < int64_t{side(1)} * channels) {
    array = nb::cast<Pixels>(nb::module_::import_("numpy").attr("array")(given, "order"_a = "C"));
  }
  const Image image(array.data(), side(1), side(0), layout, array.stride(0));
  const nb::gil_scoped_release released;
  return use(image);
}

/// Calls `job(options, progress)` without the GIL.
auto run_job(nb::handle progress, const nb::kwargs& keywords, const auto& job) {
  const Options options = to_options(keywords);
  const Progress tell = [progress](std::string_view activity, size_t done, size_t total) {
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();  // Ctrl-C.
    return progress.is_none() || !progress(activity, done, total).is(nb::bool_(false));
  };
  const nb::gil_scoped_release released;
  return job(options, tell);
}

/// Binds a job's `call`. Its `inputs`, which `typed` spells out, are followed by what every job takes.
void def_job(nb::module_& module, const char* name, const auto& call, std::string_view typed, std::string_view result,
             const std::string& help, const auto&... inputs) {
  const std::string signature = std::format(
      "def {}({}, output: str | os.PathLike[str], *, "
      "progress: collections.abc.Callable[[str, int, int], bool | None] | None = None{}) -> {}",
      name, typed, keyword_parameters(name), result);
  const std::string doc = help + " `progress(activity, done, total)` may return False to cancel." + keyword_help(name);
  module.def(name, call, inputs..., "output"_a, nb::kw_only(), "progress"_a = nb::none(), "options"_a,
             nb::sig(signature.c_str()), doc.c_str());
}

/// Binds `inspect` or `detect`.
template <class Job>
void def_photo_job(nb::module_& module, const char* name, Job job, std::string_view result, const std::string& help) {
  const auto call = [job](const std::variant<Path, std::vector<Path>>& inputs, const Path& output, nb::handle progress,
                          const nb::kwargs& keywords) {
    const std::vector<Path> paths = inputs.index() == 0 ? std::vector{std::get<0>(inputs)} : std::get<1>(inputs);
    return run_job(progress, keywords, std::bind_front(job, paths, output));
  };
  def_job(module, name, call, "inputs: str | os.PathLike[str] | collections.abc.Sequence[str | os.PathLike[str]]",
          result, help, "inputs"_a);
}

void def_diff(nb::module_& module) {
  nb::class_<Changes>(module, "Changes")
      .def_prop_ro(
          "cracks", [](const Changes& c) { return to_dicts(c.cracks); }, "The rows of changes.csv.")
      .def_prop_ro(
          "summary", [](const Changes& c) { return to_texts(c.summary); }, "The report's first lines.")
      .def_ro("report", &Changes::report)
      .def_ro("carried_review", &Changes::carried_review);
  const auto call = [](const Path& old_survey, const Path& new_survey, const Path& output, nb::handle progress,
                       const nb::kwargs& keywords) {
    return run_job(progress, keywords, std::bind_front(diff, old_survey, new_survey, output));
  };
  def_job(module, "diff", call, "old: str | os.PathLike[str], new: str | os.PathLike[str]", "Changes",
          "Finds what changed between two folders that `inspect` wrote.", "old"_a, "new"_a);
}

/// Binds `Detector.detect` or `Tracker.track`.
template <class Owner, class Method>
void def_finder(nb::class_<Owner>& type, const char* name, Method method, const char* help) {
  const std::string signature = std::format(
      "def {}(self, image: numpy.typing.NDArray[typing.Any], order: typing.Literal['bgr', 'rgb'] = 'bgr') -> "
      "list[Crack]",
      name);
  const auto call = [method](Owner& owner, nb::handle given, std::string_view order) {
    return with_image(given, order, [&](const Image& image) { return (owner.*method)(image); });
  };
  type.def(name, call, "image"_a.none(), "order"_a = "bgr", nb::sig(signature.c_str()), help);
}

void def_pictures(nb::module_& module) {
  using Points = nb::ndarray<nb::numpy, const float, nb::shape<-1, 2>>;
  const auto branches = [](const Crack& crack) {
    std::vector<Points> arrays;
    arrays.reserve(crack.branches.size());
    for (const auto& points : crack.branches)
      arrays.push_back(Points(&points[0].x, {points.size(), 2}, nb::find(crack)));
    return arrays;
  };
  nb::class_<Crack>(module, "Crack", "One connected network of centrelines, in pixels.")
      .def_ro("id", &Crack::id)
      .def_ro("confidence", &Crack::confidence)
      .def_ro("length_px", &Crack::length_px)
      .def_ro("joined", &Crack::joined, "The ids that, in this frame, have turned out to be this crack too.")
      .def_prop_ro(
          "box", [](const Crack& c) { return std::tuple(c.box.x, c.box.y, c.box.width, c.box.height); },
          "Left, top, width and height.")
      .def_prop_ro("branches", branches, nb::rv_policy::reference, "Each as rows of x and y.")
      .def("__repr__", [](const Crack& c) {
        return std::format("Crack(id={}, confidence={:.3f}, length_px={:.1f})", c.id, c.confidence, c.length_px);
      });

  const std::string signature = std::format("def __init__(self, *{}) -> None", keyword_parameters("Detector"));
  const std::string doc = "Loads the model." + keyword_help("Detector");
  const auto load = [](Detector* self, const nb::kwargs& keywords) {
    const Options options = to_options(keywords);
    const nb::gil_scoped_release released;
    new (self) Detector(options);
  };
  nb::class_<Detector> detector(module, "Detector", "A loaded model, which several threads may use at once.");
  detector.def("__init__", load, nb::sig(signature.c_str()), doc.c_str());
  def_finder(detector, "detect", &Detector::detect, "The cracks in an upright uint8 picture, longest first.");

  nb::class_<Tracker> tracker(module, "Tracker", "Keeps one id on each crack of a video, as the camera moves.");
  tracker.def(nb::init<Detector>(), "detector"_a);
  def_finder(tracker, "track", &Tracker::track, "The cracks in the video's next frame.");
}

void def_jobs(nb::module_& module) {
  const nb::exception<Cancelled> cancelled(module, "Cancelled");
  nb::class_<Inspection>(module, "Inspection")
      .def_prop_ro(
          "cracks", [](const Inspection& i) { return to_dicts(i.cracks); }, "The rows of cracks.csv.")
      .def_prop_ro(
          "photos", [](const Inspection& i) { return to_dicts(i.photos); }, "The rows of photos.csv.")
      .def_prop_ro(
          "elements", [](const Inspection& i) { return to_dicts(i.elements); }, "The rows of elements.csv.")
      .def_prop_ro(
          "summary", [](const Inspection& i) { return to_texts(i.summary); }, "The report's first lines.")
      .def_ro("report", &Inspection::report);
  nb::class_<VideoSummary>(module, "VideoSummary")
      .def_prop_ro("name", [](const VideoSummary& video) { return to_text(video.name); })
      .def_ro("frames", &VideoSummary::frames)
      .def_ro("dropped", &VideoSummary::dropped)
      .def_ro("frames_per_s", &VideoSummary::frames_per_s)
      .def_ro("median_latency_ms", &VideoSummary::median_latency_ms)
      .def_ro("p99_latency_ms", &VideoSummary::p99_latency_ms);
  nb::class_<DetectionSummary>(module, "DetectionSummary")
      .def_ro("photos", &DetectionSummary::photos)
      .def_ro("cracks", &DetectionSummary::cracks)
      .def_ro("videos", &DetectionSummary::videos)
      .def_prop_ro("unreadable", [](const DetectionSummary& summary) { return to_texts(summary.unreadable); })
      .def_ro("detections", &DetectionSummary::detections);
  def_photo_job(module, "inspect", &inspect, "Inspection", "Finds, measures and grades cracks, and writes the report.");
  def_photo_job(module, "detect", &detect, "DetectionSummary",
                "Traces the cracks in photos, videos or one live source.");
}

}  // namespace
}  // namespace hairline::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  module.def("version", &hairline::version);
  hairline::python::def_pictures(module);
  hairline::python::def_jobs(module);
  hairline::python::def_diff(module);
}

#include "pipeline/models.h"

#include "core/files.h"

namespace hairline {

namespace embedded {
std::string_view default_int8();
std::string_view default_f16();
std::string_view default_f32();
std::string_view improved_yolov4();
}  // namespace embedded

Model load_model(const std::string& name_or_file, Device device) {
  if (name_or_file == "default") {
    // TensorRT halves the precision by itself, layer by layer.
    return open_model(device.kind == Device::kCpu    ? embedded::default_int8()
                      : device.kind == Device::kCuda ? embedded::default_f16()
                                                     : embedded::default_f32(),
                      name_or_file, device);
  }
  if (name_or_file == "default-f32") return open_model(embedded::default_f32(), name_or_file, device);
  if (name_or_file == "improved-yolov4") {
    if (device.kind != Device::kCpu) {
      throw Error(
          "improved-yolov4 is built in for processors only; for a GPU, run 'make box-model' and export its run in f16");
    }
    return with_tracer(open_model(embedded::improved_yolov4(), name_or_file));
  }
  if (fs::is_regular_file(fs::path(name_or_file) / "model.int8.onnx"))
    throw UsageError("{} is a run's folder; give its model.int8.onnx", name_or_file);
  if (name_or_file.ends_with(".safetensors"))
    throw UsageError("{} holds weights, not a model; make one with 'hairline export'", name_or_file);
  if (!fs::is_regular_file(name_or_file)) {
    throw UsageError("there is no model '{}'; give default, default-f32, improved-yolov4 or an .onnx file",
                     name_or_file);
  }
  return with_tracer(open_model(read_file(name_or_file), name_or_file, device), device);
}

Model with_tracer(Model model, Device device) {
  if (model.info.head == Head::kDense) return model;
  model.tracer = std::make_shared<Model>(load_model("default", device));
  model.fingerprint = fingerprint(model.fingerprint + model.tracer->fingerprint);
  return model;
}

}  // namespace hairline

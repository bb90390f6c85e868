#include "runtime/model.h"

#include "core/files.h"

namespace hairline {

Model open_model(std::string_view onnx, const std::string& name, Device device) {
  // Step by step: GCC 14 frees a wrong pointer when a throw cuts this aggregate's initialiser short.
  Model model;
  model.name = name;
  model.fingerprint = fingerprint(onnx);
  model.engine = open_onnx_runtime(onnx, name, device);
  model.info = ModelInfo::from_metadata(model.engine->metadata(), name);
  if (device.kind != Device::kCpu && model.info.precision == "int8") {
    throw Error("{} is in INT8 for processors, and a GPU would leave most of it to them; give its f16 file", name);
  }
  return model;
}

}  // namespace hairline

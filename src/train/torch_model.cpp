#include "train/torch_model.h"

#include <ATen/core/grad_mode.h>

#include "graph/fold.h"
#include "pipeline/models.h"
#include "train/two_stage.h"

namespace hairline {
namespace {

class TorchEngine final : public Engine {
 public:
  TorchEngine(const Checkpoint& checkpoint, const Hardware& hardware)
      : architecture_(build(checkpoint.design)),
        info_(checkpoint.info),
        metadata_(describe(checkpoint.design, info_)),
        device_(hardware.device),
        precision_(scalar_type(hardware)) {
    graph::Network folded = graph::fold({architecture_.graph, checkpoint.weights});
    architecture_.graph = std::move(folded.graph);
    if (architecture_.second_stage) {
      for (const auto& [name, shape] : graph::weight_shapes(*architecture_.second_stage))
        folded.weights[name] = checkpoint.weights.at(name);
    }
    weights_ = to_tensors(folded.weights, device_);
    for (auto& [name, weight] : weights_) weight = weight.dim() > 1 ? weight.to(precision_) : weight;
  }

  void run(const cv::Mat3b& image, const Reader& read) const override {
    const at::NoGradGuard no_gradients;
    const cv::Mat3b packed = image.clone();
    std::vector<at::Tensor> outputs =
        outputs_of(architecture_.graph, weights_, to_input(packed, 1, device_, precision_), false);
    if (architecture_.second_stage)
      return read({two_stage_boxes(architecture_, info_, weights_, outputs, image.size())});
    std::vector<cv::Mat> results;
    for (at::Tensor& output : outputs) {
      output = output[0].permute({1, 2, 0}).to(at::kCPU, at::kFloat).contiguous();
      results.push_back(output_mat(output.size(0), output.size(1), output.size(2), output.data_ptr<float>()));
    }
    read(results);
  }

  [[nodiscard]] ModelMetadata metadata() const override { return metadata_; }
  [[nodiscard]] std::string name() const override { return "LibTorch"; }

 private:
  Architecture architecture_;
  ModelInfo info_;
  ModelMetadata metadata_;
  at::Device device_;
  at::ScalarType precision_;
  Tensors weights_;
};

}  // namespace

Model torch_model(const Checkpoint& checkpoint, const Hardware& hardware) {
  Model model{.name = checkpoint.design.name,
              .info = checkpoint.info,
              .engine = std::make_shared<TorchEngine>(checkpoint, hardware)};
  model.info.precision = hardware.precision;
  return model;
}

Model load_any_model(const std::string& name_or_file, const Hardware& hardware) {
  if (!name_or_file.ends_with(".safetensors")) return load_model(name_or_file, parse_device(hardware.device));
  return with_tracer(torch_model(load_checkpoint(name_or_file), resolve(hardware)));
}

}  // namespace hairline

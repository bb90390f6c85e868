#pragma once

#include "train/checkpoint.h"

namespace hairline {

/// Takes the weights of an earlier run of the same architecture, and adds its credit. Where the classes or the number
/// of anchors differ, the last layers start afresh.
void transfer_from_run(Checkpoint& start, const fs::path& earlier);

/// Takes the backbone from one of timm's safetensors files: a path, or a name on the Hugging Face hub such as
/// `timm/resnet50.a1_in1k`, which is downloaded once into the user's cache.
void transfer_from_timm(Checkpoint& start, const std::string& source);

bool is_hub_name(const std::string& source);

}  // namespace hairline

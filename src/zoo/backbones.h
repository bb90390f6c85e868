#pragma once

#include "zoo/blocks.h"

/// ImageNet classifiers without their last layers. Arrays are named as timm names them, so that its files load.
namespace hairline::zoo {

/// These give strides 8, 16 and 32.
Features mobilenet_v1(Layers& l);
Features mobilenet_v2(Layers& l);
Features mobilenet_v3(Layers& l);
Features ghostnet(Layers& l);
Features densenet_121(Layers& l);

/// Strides 4 to 32.
Features resnet_50(Layers& l);

}  // namespace hairline::zoo

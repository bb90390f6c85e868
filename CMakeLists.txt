cmake_minimum_required(VERSION 3.25)
project(hairline VERSION 0.1.0 LANGUAGES CXX)

option(HAIRLINE_TESTS "Build the tests" ON)
set(HAIRLINE_TORCH_ROOT "" CACHE PATH "The 'torch' folder of a pip-installed PyTorch, to use in place of LibTorch")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-math-errno)
add_link_options(LINKER:--as-needed)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

# Each layer may use only those above it.
hairline_layer(core opencv_core Threads::Threads TBB::tbb yaml-cpp::yaml-cpp xxhash)
hairline_layer(imaging core opencv_imgproc)
hairline_layer(media core opencv_imgcodecs JPEG::JPEG exif pugixml::pugixml)
hairline_layer(labels media opencv_imgproc)
hairline_layer(synth imaging media)
hairline_layer(graph core nlohmann_json::nlohmann_json ONNX::onnx_proto protobuf::libprotobuf)
hairline_layer(zoo graph)
hairline_layer(runtime core onnxruntime::onnxruntime)
hairline_layer(detect imaging runtime)
hairline_layer(metrics imaging)
hairline_layer(train labels synth zoo detect metrics hairline_torch)
hairline_embed(train default_checkpoint models/default.safetensors)

add_executable(hairline-train apps/hairline_train.cpp apps/terminal.cpp)
target_link_libraries(hairline-train PRIVATE train CLI11::CLI11)

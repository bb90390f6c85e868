name: hairline
channels:
  - conda-forge
dependencies:
  - python=3.12
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - ccache
  - clang-tools
  - libtorch=2.10.0=cpu_mkl*
  - libopencv=4.13=headless*
  - ffmpeg=*=lgpl*
  - onnxruntime-cpp=1.24.2=*cpu
  - onnx=1.21
  - libjpeg-turbo
  - libexif
  - cli11
  - nlohmann_json
  - yaml-cpp
  - pugixml
  - gtest
  - tbb-devel
  - xxhash
  - ruff
  - mypy

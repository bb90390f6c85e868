name: hairline
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - ccache
  - libopencv=4.13=headless*
  - ffmpeg=*=lgpl*
  - onnxruntime-cpp=1.24.2=*cpu
  - onnx=1.21
  - libjpeg-turbo
  - libexif
  - libheif=*=lgpl*
  - cli11
  - nlohmann_json
  - yaml-cpp
  - pugixml
  - ceres-solver=*=*lgpl*
  - eigen
  - tbb-devel
  - xxhash
  # The rest is for training, tests and lint. 'make TRAIN=no' leaves it out.
  - libtorch=2.10.0=cpu_mkl*
  - nanobind
  - gtest
  - clang-tools=22
  - clang-22  # For the headers that clang-tidy needs.
  - py-opencv=4.13=headless*
  - pytest
  - ezdxf
  - pycocotools
  - ruff
  - mypy

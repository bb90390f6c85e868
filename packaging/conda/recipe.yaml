# The program, the C++ library and the Python package, for inference. The pins are those of environment.yml.
package:
  name: hairline
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX=$PREFIX
      -DHAIRLINE_TRAIN=OFF -DHAIRLINE_TESTS=OFF -DPython_EXECUTABLE=$PYTHON
    - cmake --build build -j $CPU_COUNT
    - test "$(build/bin/hairline --version)" = "hairline $PKG_VERSION"
    - cmake --install build
    - cmake --install build --component python --prefix $SP_DIR

requirements:
  build:
    - gxx_${{ target_platform }} 14.*
    - sysroot_${{ target_platform }} 2.28.*
    - cmake
    - ninja
  host:
    - python 3.12.*
    - nanobind
    - numpy
    - libopencv 4.13.* headless*
    - ffmpeg * lgpl*
    - onnxruntime-cpp 1.24.2 *cpu
    - onnx 1.21.*
    - libprotobuf
    - libabseil
    - libjpeg-turbo
    - libexif
    - cli11
    - nlohmann_json
    - yaml-cpp
    - pugixml
    - ceres-solver * *lgpl*
    - eigen
    - glog
    - tbb-devel
    - xxhash
  run:
    - numpy
    - libopencv * headless*
    - ffmpeg * lgpl*
    - ceres-solver * *lgpl*
    - onnxruntime-cpp 1.24.*
    - onnx 1.21.*

tests:
  - script:
      - hairline --version
      - python -c "import hairline; hairline.Detector()"

about:
  summary: Finds and measures the cracks in photos and video of concrete
  license: MIT
  license_file: LICENSE

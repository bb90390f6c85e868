# Packs what 'make package' has built, so nothing is compiled twice. It pins each host package to the one that the
# build used, and those then name what is needed to run.
context:
  version: ${{ env.get("HAIRLINE_VERSION") }}
  install: ${{ env.get("HAIRLINE_ENV") }}/bin/cmake --install ${{ env.get("HAIRLINE_BUILD") }}

recipe:
  name: hairline
  version: ${{ version }}

build:
  number: ${{ env.get("HAIRLINE_NUMBER") | int }}  # The time, so that no cache takes it for an earlier build.

outputs:
  - package:
      name: hairline
    build:
      script:
        - ${{ install }} --prefix $PREFIX --component Unspecified
        - ${{ install }} --prefix $SP_DIR --component python
        - sed -i "s|$(realpath ${{ env.get("HAIRLINE_ENV") }})|$PREFIX|g" $PREFIX/lib/cmake/hairline/hairlineConfig.cmake
    requirements:
      host:
        - python
        - libopencv
        - ffmpeg
        - onnxruntime-cpp
        - libprotobuf
        - libabseil
        - libjpeg-turbo
        - libexif
        - libheif
        - yaml-cpp
        - pugixml
        - ceres-solver
        - glog
        - tbb-devel
        - xxhash
      run:
        - __glibc >=2.28
        - libstdcxx >=14
        - numpy
        - onnx 1.21.*
        - onnxruntime-cpp 1.24.* *cpu
        # The builds that are free of the GPL, and of a screen.
        - libopencv * headless*
        - ffmpeg * lgpl*
        - libheif * lgpl*
        - ceres-solver * *lgpl*

  - package:
      name: hairline-train
    build:
      script: ${{ install }} --prefix $PREFIX --component train
    requirements:
      host:
        - libtorch
      run:
        - ${{ pin_subpackage("hairline", exact=True) }}

about:
  summary: Finds and measures the cracks in photos and video of concrete
  license: MIT

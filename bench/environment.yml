# What the speed benchmark builds and runs the peer with. The product needs none of it.
name: hairline-bench
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch=*=cpu*
  - torchvision=*=cpu*
  - py-opencv=*=headless*
  - onnx
  - pip
  - pip:
      - onnxruntime
      - sahi
      - timm
      - openvino
      - nncf
      - ultralytics-opencv-headless

find_package(OpenCV 4.10 REQUIRED COMPONENTS core imgproc imgcodecs features2d flann calib3d objdetect video)
find_package(Ceres 2.2 REQUIRED)
find_package(Threads REQUIRED)
find_package(JPEG REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Protobuf CONFIG REQUIRED)
find_package(ONNX REQUIRED)

if(HAIRLINE_ONNXRUNTIME_ROOT)
  # Not every build of it has a CMake package that works.
  set(ort_search PATHS ${HAIRLINE_ONNXRUNTIME_ROOT} ${HAIRLINE_ONNXRUNTIME_ROOT}/include NO_DEFAULT_PATH)
  find_library(ort_library onnxruntime ${ort_search} PATH_SUFFIXES lib lib64 NO_CACHE)
  if(NOT ort_library)
    message(FATAL_ERROR "HAIRLINE_ONNXRUNTIME_ROOT: ${HAIRLINE_ONNXRUNTIME_ROOT} has no lib/libonnxruntime.so")
  endif()
  cmake_path(GET ort_library PARENT_PATH ort_folder)
  add_library(onnxruntime::onnxruntime INTERFACE IMPORTED)
  target_link_libraries(onnxruntime::onnxruntime INTERFACE ${ort_library})
  add_link_options(LINKER:-rpath,${ort_folder})  # Ahead of the environment, which holds one of the same name.
else()
  find_package(onnxruntime REQUIRED)
endif()
# Its package names a folder above the one that holds the header.
find_path(ort_include onnxruntime_cxx_api.h ${ort_search} PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED
          NO_CACHE)
target_include_directories(onnxruntime::onnxruntime INTERFACE ${ort_include})

# Libraries that ship no CMake package.
set(ffmpeg avdevice avformat avcodec swscale avutil)
foreach(name exif heif xxhash ${ffmpeg})
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(${name} INTERFACE IMPORTED)
  target_link_libraries(${name} INTERFACE ${${name}_LIBRARY})
endforeach()

# Installed programs find their libraries where the build did.
cmake_path(GET avformat_LIBRARY PARENT_PATH dependency_folder)
file(REAL_PATH ${dependency_folder} dependency_folder)

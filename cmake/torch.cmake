# PyTorch's own CMake package demands the CUDA toolkit whenever the wheel has CUDA, though we compile no CUDA code. So
# its libraries are found directly, in a wheel or in the environment.
if(HAIRLINE_TORCH_ROOT)
  set(torch_search PATHS ${HAIRLINE_TORCH_ROOT} PATH_SUFFIXES include lib NO_DEFAULT_PATH)
endif()
find_path(torch_include ATen/ATen.h ${torch_search} REQUIRED NO_CACHE)
find_library(torch_c10 c10 ${torch_search} REQUIRED NO_CACHE)
find_library(torch_cpu torch_cpu ${torch_search} REQUIRED NO_CACHE)
find_library(torch_cuda torch_cuda ${torch_search} NO_CACHE)
add_library(hairline_torch INTERFACE)
target_link_libraries(hairline_torch INTERFACE ${torch_cpu} ${torch_c10})
if(HAIRLINE_TORCH_ROOT)
  # As -I, so that it comes before the environment's headers, which may hold another LibTorch.
  target_compile_options(hairline_torch INTERFACE -I${torch_include} -Wno-unused-parameter)
  cmake_path(GET torch_cpu PARENT_PATH torch_lib)
  target_link_options(hairline_torch BEFORE INTERFACE LINKER:-rpath,${torch_lib})
endif()
if(torch_cuda)
  # Nothing names a symbol of it: loading it registers the CUDA kernels.
  target_link_libraries(hairline_torch INTERFACE "-Wl,--push-state,--no-as-needed,${torch_cuda},--pop-state")
endif()

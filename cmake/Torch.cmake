# Defines the target `torch`. LibTorch's own package file is not used: for a CUDA build it wants nvcc,
# and nothing here compiles device code.
set(COPPICE_TORCH_ROOT "" CACHE PATH "A LibTorch folder with include/ and lib/; empty for the system's")

set(where)
if(COPPICE_TORCH_ROOT)
  set(where PATHS ${COPPICE_TORCH_ROOT} PATH_SUFFIXES include lib NO_DEFAULT_PATH)
endif()
find_path(torch_include ATen/ATen.h ${where} NO_CACHE REQUIRED)
find_library(torch_cpu torch_cpu ${where} NO_CACHE REQUIRED)
find_library(torch_c10 c10 ${where} NO_CACHE REQUIRED)
find_library(torch_cuda torch_cuda ${where} NO_CACHE)

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE ${torch_include})
target_link_libraries(torch INTERFACE ${torch_cpu} ${torch_c10})
if(COPPICE_TORCH_ROOT)
  # Its include folder has a copy of fmt, of another version than the library that is linked.
  target_compile_definitions(torch INTERFACE FMT_HEADER_ONLY)
endif()
if(torch_cuda)
  # Nothing calls it by name: loading it registers the device.
  target_link_libraries(torch INTERFACE "-Wl,--no-as-needed,${torch_cuda},--as-needed")
endif()

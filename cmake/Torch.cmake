# Defines the target Coppice::torch. LibTorch's own package file is not used: for a CUDA build it wants nvcc,
# and nothing here compiles device code.
set(COPPICE_TORCH_ROOT "" CACHE PATH "A LibTorch folder with include/ and lib/; empty for the system's")

set(where)
if(COPPICE_TORCH_ROOT)
  set(where PATHS ${COPPICE_TORCH_ROOT} PATH_SUFFIXES include lib NO_DEFAULT_PATH)
endif()
find_path(torch_include ATen/ATen.h ${where} NO_CACHE)
find_library(torch_cpu torch_cpu ${where} NO_CACHE)
find_library(torch_c10 c10 ${where} NO_CACHE)
find_library(torch_cuda torch_cuda ${where} NO_CACHE)
if(NOT (torch_include AND torch_cpu AND torch_c10))
  list(APPEND coppice_missing libtorch-dev)
  return()
endif()
if(TARGET Coppice::torch)
  return()
endif()

add_library(Coppice::torch INTERFACE IMPORTED)
target_include_directories(Coppice::torch INTERFACE ${torch_include})
target_link_libraries(Coppice::torch INTERFACE ${torch_cpu} ${torch_c10})
if(COPPICE_TORCH_ROOT)
  # Its include folder has a copy of fmt, of another version than the library that is linked.
  target_compile_definitions(Coppice::torch INTERFACE FMT_HEADER_ONLY)
endif()
if(torch_cuda)
  # Nothing calls it by name: loading it registers the device.
  target_link_libraries(Coppice::torch INTERFACE "-Wl,--no-as-needed,${torch_cuda},--as-needed")
endif()

if(CPACK_COPPICE_TORCH_ROOT AND CPACK_GENERATOR STREQUAL DEB)
  message(FATAL_ERROR "A .deb can depend only on the distribution's LibTorch, and this build uses "
                      "${CPACK_COPPICE_TORCH_ROOT}. Build with COPPICE_TORCH=cpu, or use cmake --install.")
endif()

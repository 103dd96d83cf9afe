# Links the tools into bin/ of the project's build folder, each with `objects` added. LibTorch's module is looked
# for in `module_folder`. A tool's target is named `prefix` and its name.
function(coppice_link_tools prefix objects module_folder)
  foreach(name IN LISTS COPPICE_TOOLS ITEMS eval)
    string(REGEX REPLACE "^eval$" evaluate main ${name})
    add_executable(${prefix}${name} $<TARGET_OBJECTS:Coppice::main-${main}>)
    target_link_libraries(${prefix}${name} PRIVATE Coppice::main-${main} ${objects})
    # A tool loads only the shared libraries that it calls, which keeps its start quick.
    target_link_options(${prefix}${name} PRIVATE LINKER:--as-needed)
    set_target_properties(${prefix}${name} PROPERTIES
      OUTPUT_NAME ${name} LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${module_folder} INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${prefix}${name} DESTINATION bin)
  endforeach()
endfunction()

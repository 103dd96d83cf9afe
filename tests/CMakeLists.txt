find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS unit_test_framework)

add_library(test_main STATIC main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC Boost::unit_test_framework)

# One program for each folder, and one ctest test for each file, which holds the suite of its name.
function(test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_main ${ARGN})
  target_link_options(${folder}_tests PRIVATE LINKER:--as-needed)
  foreach(source ${sources})
    get_filename_component(suite ${source} NAME_WE)
    add_test(NAME ${folder}/${suite} COMMAND ${folder}_tests --run_test=${suite})
    set_tests_properties(${folder}/${suite} PROPERTIES ENVIRONMENT COPPICE_CACHE=${PROJECT_BINARY_DIR}/tables)
  endforeach()
endfunction()

add_library(fuzz_targets STATIC fuzz/inputs.cpp fuzz/stream_targets.cpp fuzz/text_targets.cpp)
target_include_directories(fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz_targets PUBLIC coppice_report coppice_stages)
target_compile_definitions(fuzz_targets PRIVATE COPPICE_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
                                                COPPICE_SCRATCH="${CMAKE_CURRENT_BINARY_DIR}")
# fuzz.sh builds this, with clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/libfuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)

test_folder(unit fuzz_targets)
test_folder(training coppice_training coppice_domains Coppice::torch)
add_dependencies(training_tests coppice_torch)
set_target_properties(training_tests PROPERTIES BUILD_RPATH ${PROJECT_BINARY_DIR}/lib/coppice)

# The example is built against an installed prefix by a test. This gives the linter its flags.
add_library(example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/pancake/pancake.cpp)
target_link_libraries(example PRIVATE coppice_domains)

# The distribution's Python, which sees the distribution's packages.
set(COPPICE_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, protobuf and zstandard")
file(GLOB scripts CONFIGURE_DEPENDS pipeline/test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME pipeline/${name} COMMAND ${COPPICE_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(pipeline/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in" ENVIRONMENT
    "COPPICE_CACHE=${PROJECT_BINARY_DIR}/tables;COPPICE_BIN=${PROJECT_BINARY_DIR}/bin;COPPICE_VENV=${PROJECT_BINARY_DIR}/python-tests;PYTHONPATH=${PROJECT_SOURCE_DIR}/formats")
endforeach()
set_tests_properties(pipeline/test_manual PROPERTIES RUN_SERIAL ON)  # it runs the build

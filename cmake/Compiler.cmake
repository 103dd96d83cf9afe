set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, a second build folder or checkout compiles only what differs.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# No -march: vector code picks its instructions when it runs, so one build serves a mixed cluster.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

set(COPPICE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
if(COPPICE_SANITIZE)
  set(CMAKE_CXX_FLAGS_CHECK "-O1 -g1 -D_GLIBCXX_ASSERTIONS")  # for CMAKE_BUILD_TYPE=Check
  add_compile_options(-fsanitize=${COPPICE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${COPPICE_SANITIZE})
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Tools.cmake)

# Each main is kept as an object, so that the installed package can link it again with a user's domain.
foreach(name IN LISTS COPPICE_TOOLS)
  string(REPLACE - _ source ${name}.cpp)
  add_library(main-${name} OBJECT ${source})
  target_link_libraries(main-${name} PRIVATE coppice_cli)
  export_library(main-${name} main-${name})
endforeach()
foreach(name audit-heuristic check-domain dump-stream evaluate)
  target_link_libraries(main-${name} PRIVATE coppice_report)
endforeach()
foreach(name train-alphazero train-heuristic train-ppo)
  target_link_libraries(main-${name} PRIVATE coppice_training_cli)
endforeach()
coppice_link_tools("" "" $ORIGIN/../lib/coppice)

# The tools look for shipped models in ../share/coppice/models.
file(GLOB models CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/models/*/*.pbz)
foreach(model IN LISTS models)
  configure_file(${PROJECT_SOURCE_DIR}/${model} ${PROJECT_BINARY_DIR}/share/coppice/${model} COPYONLY)
endforeach()

set(pages ${PROJECT_BINARY_DIR}/share/man/man1)
set(completions ${PROJECT_BINARY_DIR}/share/bash-completion/completions)
file(MAKE_DIRECTORY ${pages} ${completions})
foreach(name IN LISTS COPPICE_TOOLS)
  add_custom_command(TARGET ${name} POST_BUILD VERBATIM
    COMMAND ${name} --print-manual > ${pages}/${name}.1
    COMMAND ${name} --print-completion > ${completions}/${name})
endforeach()

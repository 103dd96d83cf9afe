# One library for each component. Each uses only those above it. HEADERS are libraries that leave nothing to link.
function(component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;HIDES;HEADERS")
  add_library(coppice_${name} STATIC ${arg_SOURCES})
  target_include_directories(coppice_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib>
                                                    $<INSTALL_INTERFACE:include/coppice>)
  target_compile_features(coppice_${name} PUBLIC cxx_std_23)
  target_link_libraries(coppice_${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
  foreach(library ${arg_HEADERS})
    target_link_libraries(coppice_${name} PRIVATE $<BUILD_INTERFACE:${library}>)
  endforeach()
  export_library(coppice_${name} ${name})
endfunction()

component(core
  SOURCES core/features.cpp core/machine.cpp core/pages.cpp core/progress.cpp core/shared_text.cpp core/stop.cpp
          core/table_cache.cpp core/text.cpp core/units.cpp
  USES Boost::headers fmt::fmt Iconv::Iconv TBB::tbb Threads::Threads
  HEADERS PkgConfig::xxhash)

component(stream
  SOURCES stream/files.cpp stream/frame_reader.cpp stream/job.cpp stream/map_stage.cpp stream/merge.cpp
          stream/reader.cpp stream/record_limits.cpp stream/records.cpp stream/spool.cpp
          stream/writer.cpp
  USES coppice_core coppice_formats PkgConfig::zstd)

component(nn
  SOURCES nn/accelerator.cpp nn/board_batch.cpp nn/cpu_ops.cpp nn/guides.cpp nn/kernels.cpp nn/model.cpp
          nn/spread.cpp
  USES coppice_core
  HIDES PkgConfig::hwy ${CMAKE_DL_LIBS})

# Only these and training see LibTorch, whose wheels carry protobuf headers of their own.
component(torch_ops
  SOURCES nn/torch_boards.cpp nn/torch_ops.cpp
  USES coppice_nn
  HIDES Coppice::torch)
add_library(coppice_torch MODULE nn/torch_module.cpp)
target_link_options(coppice_torch PRIVATE LINKER:--as-needed)
target_link_libraries(coppice_torch PRIVATE coppice_torch_ops Coppice::torch)
set_target_properties(coppice_core coppice_nn coppice_torch_ops PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(coppice_core PRIVATE -fno-semantic-interposition)
target_compile_options(coppice_nn PRIVATE -fno-semantic-interposition)
set_target_properties(coppice_torch PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/coppice
                                               INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS coppice_torch DESTINATION lib/coppice)

# search/ and puzzle/ are templates only.
component(planning
  SOURCES planning/agent.cpp planning/alphazero.cpp planning/growing_tree.cpp planning/gumbel.cpp
          planning/improved_policy.cpp planning/learned_expansion.cpp planning/mcts.cpp planning/planners.cpp
          planning/state_policy.cpp planning/tree_policy.cpp planning/value_search.cpp
  USES coppice_nn
  HIDES PkgConfig::hwy)

# Every source in a folder of domains/ is built, so a new domain needs no line here.
file(GLOB domain_sources CONFIGURE_DEPENDS domains/*.cpp domains/*/*.cpp)
component(domains
  SOURCES ${domain_sources}
  USES coppice_planning
  HIDES EXPAT::EXPAT PkgConfig::hwy
  HEADERS nlohmann_json::nlohmann_json)

component(training
  SOURCES training/adam.cpp training/admissible.cpp training/alphazero.cpp training/anytime.cpp
          training/bootstrap.cpp training/curve.cpp training/davi.cpp training/episode_trainer.cpp
          training/flat_forest.cpp training/heuristic.cpp training/labelled_batch.cpp training/learner.cpp
          training/ppo.cpp training/untrained.cpp
  USES coppice_planning coppice_torch_ops
  HIDES Coppice::torch)

component(report
  SOURCES report/bootstrap.cpp report/chart.cpp report/check.cpp report/conformance.cpp report/contents.cpp
          report/dot.cpp report/dump.cpp report/evaluate.cpp report/gnuplot.cpp report/json.cpp
          report/measures.cpp report/optima.cpp report/page.cpp report/picture.cpp report/plots.cpp
          report/rows.cpp report/scatter_plots.cpp report/sections.cpp report/study.cpp report/summary.cpp
          report/table.cpp report/time_plots.cpp
  USES coppice_domains coppice_stream $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
file(READ report/page.css page_style)
file(READ report/viewer.js viewer_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.css report/viewer.js)
configure_file(report/page_parts.h.in generated/page_parts.h @ONLY)
target_include_directories(coppice_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

component(stages
  SOURCES stages/audit.cpp stages/checkpoint_messages.cpp stages/episode_messages.cpp stages/expand.cpp
          stages/filter.cpp stages/generate.cpp stages/import.cpp stages/model_file.cpp
          stages/search_messages.cpp stages/solve.cpp stages/text_formats.cpp
  USES coppice_domains coppice_stream
  HEADERS nlohmann_json::nlohmann_json)

component(training_stages
  SOURCES stages/heuristic_options.cpp stages/train_episodes.cpp stages/train_heuristic.cpp
          stages/training_log.cpp stages/training_loop.cpp stages/training_run.cpp
  USES coppice_stages coppice_training
  HEADERS nlohmann_json::nlohmann_json)

component(cli
  SOURCES cli/manual.cpp cli/process.cpp cli/shared_options.cpp cli/tool.cpp cli/values.cpp
  USES coppice_stages
  HEADERS CLI11::CLI11)
target_compile_definitions(coppice_cli PRIVATE COPPICE_VERSION="${PROJECT_VERSION}")

component(training_cli
  SOURCES cli/training_options.cpp
  USES coppice_cli coppice_training_stages)

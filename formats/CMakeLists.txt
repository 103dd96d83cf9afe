protobuf_generate_cpp(sources headers coppice.proto tensorboard.proto)
add_library(coppice_formats STATIC ${sources} ${headers})
target_include_directories(coppice_formats SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(coppice_formats PUBLIC protobuf::libprotobuf)

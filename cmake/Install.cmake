# What goes into a prefix besides the programs and libraries, and the Debian package. Every path within the prefix
# is relative, so it can be moved.
include(CMakePackageConfigHelpers)

install(DIRECTORY lib/core lib/domains lib/nn lib/planning lib/puzzle lib/search DESTINATION include/coppice
        FILES_MATCHING PATTERN *.h)
install(EXPORT Coppice NAMESPACE Coppice:: FILE CoppiceTargets.cmake DESTINATION lib/cmake/Coppice)
configure_package_config_file(cmake/CoppiceConfig.cmake.in package/CoppiceConfig.cmake INSTALL_DESTINATION lib/cmake/Coppice)
write_basic_package_version_file(package/CoppiceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/Dependencies.cmake cmake/Tools.cmake cmake/Torch.cmake
              ${PROJECT_BINARY_DIR}/package/CoppiceConfig.cmake ${PROJECT_BINARY_DIR}/package/CoppiceConfigVersion.cmake
        DESTINATION lib/cmake/Coppice)

install(FILES formats/README.md formats/coppice.binpb formats/coppice.proto formats/coppice_stream.py
        DESTINATION share/coppice/formats)
install(DIRECTORY examples pipelines/slurm DESTINATION share/coppice USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/coppice)
install(DIRECTORY docs DESTINATION share/doc/coppice)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME coppice)
set(CPACK_PACKAGE_CONTACT "The Coppice developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A graph network over search trees, and learned heuristics for Anytime Weighted A*.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot, libopenblas0-openmp")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client")
set(CPACK_COPPICE_TORCH_ROOT "${COPPICE_TORCH_ROOT}")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/CheckPackage.cmake)
include(CPack)

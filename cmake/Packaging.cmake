# What other projects use: the CMake package, the same for FetchContent, and the CPack archives.

add_executable(objcfuzz::objcfuzz ALIAS objcfuzz)
include(${CMAKE_CURRENT_LIST_DIR}/objcfuzzFunctions.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(CMakePackageConfigHelpers)
set(version_file ${PROJECT_BINARY_DIR}/objcfuzzConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion)
install(TARGETS objcfuzz EXPORT objcfuzzTargets DESTINATION bin)
install(EXPORT objcfuzzTargets NAMESPACE objcfuzz:: DESTINATION lib/cmake/objcfuzz)
install(FILES cmake/objcfuzzConfig.cmake cmake/objcfuzzFunctions.cmake ${version_file}
        DESTINATION lib/cmake/objcfuzz)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/objcfuzz)
install(DIRECTORY docs DESTINATION share/doc/objcfuzz)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The objcfuzz project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For source lines in stacks.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS llvm-19)
include(CPack)

# Some of these build the project again, so they run only with `ctest -C Integration`.
if(OBJCFUZZ_TESTS)
  foreach(case deb tarball find_package fetch_content clusterfuzzlite afl)
    add_test(NAME integration.${case} CONFIGURATIONS Integration
             COMMAND ${CMAKE_CURRENT_LIST_DIR}/tests/integration.sh ${case} ${PROJECT_SOURCE_DIR}
                     ${PROJECT_BINARY_DIR})
    set_tests_properties(integration.${case} PROPERTIES RUN_SERIAL ON TIMEOUT 1800)
  endforeach()
endif()

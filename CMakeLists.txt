cmake_minimum_required(VERSION 3.25)
project(objcfuzz VERSION 0.2.0 LANGUAGES C CXX ASM
        DESCRIPTION "Model-based fuzzer for Objective-C runtimes")

option(OBJCFUZZ_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(OBJCFUZZ_WERROR "Treat compiler warnings as errors" OFF)
set(OBJCFUZZ_ENGINE "" CACHE STRING
    "For a fuzzing service: build only the targets, with the flags as given, and link them with this")

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "objcfuzz needs clang, for libFuzzer and Objective-C. Configure with "
                      "-DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19.")
endif()

include(cmake/Conventions.cmake)
if(OBJCFUZZ_ENGINE)
  include(cmake/FuzzingService.cmake)
  return()
endif()

add_subdirectory(runtime)
add_subdirectory(fuzz)
add_subdirectory(properties)

include(cmake/Corpus.cmake)
include(cmake/Packaging.cmake)

cmake_minimum_required(VERSION 3.25)
project(objcfuzz VERSION 0.1.0 LANGUAGES C CXX ASM
        DESCRIPTION "Model-based fuzzer for Objective-C runtimes")

option(OBJCFUZZ_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(OBJCFUZZ_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Conventions.cmake)

add_subdirectory(runtime)
add_subdirectory(fuzz)

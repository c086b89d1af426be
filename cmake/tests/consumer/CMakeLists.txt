# A runtime's own project. A copy of objcref's sources plays the runtime.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX ASM)
enable_testing()

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(objcfuzz GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(objcfuzz)
else()
  find_package(objcfuzz 0.1 REQUIRED)
endif()

set(CMAKE_CXX_STANDARD 20)
include(${RUNTIME}/Variant.cmake)
objcref_add_variant(myobjc OUTPUT_DIR ${PROJECT_BINARY_DIR})
target_compile_definitions(myobjc PRIVATE OBJCREF_INSTRUMENTED)

objcfuzz_add_tests(myobjc TIME 3 CASES 5 TARGETS associations mixed SCRIPTS regression.ops
                   KNOWN known.txt)

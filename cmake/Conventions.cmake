# Settings and helpers that every directory shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -gline-tables-only")
# A parent project's debug build is about its own code, and would make fuzzing slow.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-O2)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${OBJCFUZZ_WERROR}>:-Werror>)

# The build tree mirrors the installed one, so programs find their parts by one relative path.
set(OBJCFUZZ_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(OBJCFUZZ_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(OBJCFUZZ_PRIVATE_DIR ${OBJCFUZZ_LIB_DIR}/objcfuzz)

if(OBJCFUZZ_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

# objcfuzz_gtest(<name> SOURCES <file>... [LIBRARIES <target>...])
function(objcfuzz_gtest name)
  if(NOT OBJCFUZZ_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  # Optimising test bodies takes longer than running them.
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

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

# Parsing the standard headers is most of the work of compiling a small file. A compiler cache, which
# cannot see through precompiled headers, saves more than they do.
if(CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
set(OBJCFUZZ_COMMON_HEADERS <algorithm> <array> <atomic> <chrono> <functional> <map> <memory>
    <optional> <set> <span> <stdexcept> <string> <vector>)

if(OBJCFUZZ_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  file(CONFIGURE OUTPUT CMakeFiles/no_tests.cc CONTENT "")
  add_executable(objcfuzz_test_headers ${PROJECT_BINARY_DIR}/CMakeFiles/no_tests.cc)
  target_link_libraries(objcfuzz_test_headers PRIVATE GTest::gmock_main)
  target_compile_options(objcfuzz_test_headers PRIVATE -O0)
  target_precompile_headers(objcfuzz_test_headers PRIVATE <gmock/gmock.h> ${OBJCFUZZ_COMMON_HEADERS})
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
  target_precompile_headers(${name} REUSE_FROM objcfuzz_test_headers)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

# objcfuzz_bytes_fuzzer(<name> SOURCES <file>... [SEEDS <folder>] [DICTIONARY <file>])
# A libFuzzer program whose sources are all under ASan, UBSan and coverage, and a short run of it.
function(objcfuzz_bytes_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SEEDS;DICTIONARY" "SOURCES")
  add_executable(${name} ${arg_SOURCES})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE -O1 ${sanitizers})
  target_link_options(${name} PRIVATE ${sanitizers})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # The first source has the entry point, and clang-tidy needs a compile command for it.
  list(GET arg_SOURCES 0 entry_point)
  set_source_files_properties(${entry_point} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # libFuzzer writes to its first folder, which must not be the seeds'.
  set(found ${CMAKE_CURRENT_BINARY_DIR}/${name}_corpus)
  file(MAKE_DIRECTORY ${found})
  add_test(NAME ${name} COMMAND ${name} -seed=1 -max_total_time=2 -max_len=512 -verbosity=0
           $<$<BOOL:${arg_DICTIONARY}>:-dict=${arg_DICTIONARY}> ${found} ${arg_SEEDS}
           COMMAND_EXPAND_LISTS)
endfunction()

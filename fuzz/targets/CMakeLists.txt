# One for each entry of script/targets.cc.
set(OBJCFUZZ_TARGETS associations categories classes loading accessors weak encodings mixed
    threads schedules)

add_library(objcfuzz_session OBJECT heap_growth.cc mutator.cc session.cc)
target_link_libraries(objcfuzz_session PUBLIC objcfuzz_execute)
add_library(objcfuzz_standalone STATIC standalone.cc)
target_link_libraries(objcfuzz_standalone PUBLIC objcfuzz_execute)

# objcfuzz_entry_point(<executable> <fuzz target>): a fuzz target that still needs an engine.
function(objcfuzz_entry_point executable name)
  add_executable(${executable} ${ARGN} entry_point.cc)
  target_compile_definitions(${executable} PRIVATE OBJCFUZZ_TARGET="${name}")
  target_link_libraries(${executable} PRIVATE objcfuzz_session objcfuzz_standalone)
  set_target_properties(${executable} PROPERTIES OUTPUT_NAME ${name})
endfunction()

if(OBJCFUZZ_ENGINE)
  # No service offers ThreadSanitizer.
  list(REMOVE_ITEM OBJCFUZZ_TARGETS threads)
  foreach(name IN LISTS OBJCFUZZ_TARGETS)
    objcfuzz_entry_point(objcfuzz-target-${name} ${name})
    objcfuzz_export_sanitizer_interface(objcfuzz-target-${name})
    target_link_libraries(objcfuzz-target-${name} PRIVATE ${OBJCFUZZ_ENGINE})
    install(TARGETS objcfuzz-target-${name} DESTINATION .)
  endforeach()
  return()
endif()

add_library(objcfuzz_worker_main OBJECT worker.cc)
target_link_libraries(objcfuzz_worker_main PUBLIC objcfuzz_execute)

function(objcfuzz_libfuzzer_program target sanitizer folder)
  target_link_libraries(${target} PRIVATE objcfuzz_session)
  objcfuzz_host(${target} ${sanitizer})
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${OBJCFUZZ_PRIVATE_DIR}/${folder})
  install(TARGETS ${target} DESTINATION lib/objcfuzz/${folder})
endfunction()

# All that the supervisor starts or loads.
add_custom_target(objcfuzz_workers)
add_dependencies(objcfuzz_workers objcref-asan objcref-sched objcref-tsan)
foreach(sanitizer plain asan tsan)
  string(REPLACE "-plain" "" worker objcfuzz-worker-${sanitizer})
  add_executable(${worker} $<TARGET_OBJECTS:objcfuzz_worker_main>)
  objcfuzz_libfuzzer_program(${worker} ${sanitizer} "")
  add_dependencies(objcfuzz_workers ${worker})
endforeach()

add_custom_target(objcfuzz_targets)
foreach(name IN LISTS OBJCFUZZ_TARGETS)
  objcfuzz_entry_point(objcfuzz-target-${name} ${name})
  if(name STREQUAL threads)
    objcfuzz_libfuzzer_program(objcfuzz-target-${name} tsan targets)
  else()
    objcfuzz_libfuzzer_program(objcfuzz-target-${name} asan targets)
  endif()
  add_dependencies(objcfuzz_targets objcfuzz-target-${name})
endforeach()

# Debian's AFL++ wraps an older clang, but its driver takes any clang's trace-pc-guard coverage.
find_library(AFL_DRIVER AFLDriver PATH_SUFFIXES afl)
if(AFL_DRIVER)
  set(afl_dir ${PROJECT_BINARY_DIR}/afl)
  cmake_path(REPLACE_FILENAME AFL_DRIVER afl-compiler-rt.o OUTPUT_VARIABLE afl_runtime)
  objcref_add_variant(objcref-afl SANITIZERS address undefined OUTPUT_DIR ${afl_dir} EXCLUDE_FROM_ALL)
  target_compile_options(objcref-afl PRIVATE
                         $<$<COMPILE_LANGUAGE:CXX>:-fsanitize-coverage=trace-pc-guard>)
  set_target_properties(objcref-afl PROPERTIES OUTPUT_NAME objcref-asan)
  objcfuzz_entry_point(objcfuzz-afl mixed EXCLUDE_FROM_ALL)
  objcfuzz_host(objcfuzz-afl asan)
  target_link_libraries(objcfuzz-afl PRIVATE ${AFL_DRIVER} ${afl_runtime})
  set_target_properties(objcfuzz-afl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${afl_dir})
  add_dependencies(objcfuzz-afl objcref-afl)
endif()

objcfuzz_gtest(mutator_test SOURCES tests/mutator_test.cc LIBRARIES objcfuzz_session)

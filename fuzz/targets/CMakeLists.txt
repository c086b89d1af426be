# One for each entry of script/targets.cc.
set(OBJCFUZZ_TARGETS associations categories classes loading accessors weak encodings mixed
    threads schedules)

add_library(objcfuzz_session OBJECT mutator.cc session.cc)
target_link_libraries(objcfuzz_session PUBLIC objcfuzz_execute)
add_library(objcfuzz_worker_main OBJECT worker.cc)
target_link_libraries(objcfuzz_worker_main PUBLIC objcfuzz_execute)
add_library(objcfuzz_standalone STATIC standalone.cc)
target_link_libraries(objcfuzz_standalone PUBLIC objcfuzz_execute)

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
  add_executable(objcfuzz-target-${name} entry_point.cc)
  target_compile_definitions(objcfuzz-target-${name} PRIVATE OBJCFUZZ_TARGET="${name}")
  target_link_libraries(objcfuzz-target-${name} PRIVATE objcfuzz_standalone)
  set_target_properties(objcfuzz-target-${name} PROPERTIES OUTPUT_NAME ${name})
  if(name STREQUAL threads)
    objcfuzz_libfuzzer_program(objcfuzz-target-${name} tsan targets)
  else()
    objcfuzz_libfuzzer_program(objcfuzz-target-${name} asan targets)
  endif()
  add_dependencies(objcfuzz_targets objcfuzz-target-${name})
endforeach()

objcfuzz_gtest(mutator_test SOURCES tests/mutator_test.cc LIBRARIES objcfuzz_session)

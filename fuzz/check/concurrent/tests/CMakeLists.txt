objcfuzz_gtest(concurrent_test SOURCES judge_test.cc section_test.cc
  LIBRARIES objcfuzz_execute objcfuzz_test_runtimes)
target_compile_definitions(concurrent_test PRIVATE OBJCFUZZ_SCHED="$<TARGET_FILE:objcref-sched>")
objcfuzz_host(concurrent_test asan)
add_dependencies(concurrent_test objcref objcref-sched)

add_executable(planted_race_test planted_race_test.cc)
target_link_libraries(planted_race_test PRIVATE objcfuzz_test_runtimes)
target_compile_options(planted_race_test PRIVATE -O0 -fsanitize=thread)
objcfuzz_host(planted_race_test tsan)
add_dependencies(planted_race_test objcref)
add_test(NAME planted_race_test COMMAND planted_race_test)

foreach(target threads schedules)
  add_test(NAME fuzz_${target}
           COMMAND objcfuzz fuzz ${target} --time 3 --jobs 1 --seed 1 --out ${target}-out)
endforeach()

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(schedules-benchmark EXCLUDE_FROM_ALL schedules_benchmark.cc)
  target_compile_definitions(schedules-benchmark PRIVATE
    OBJCFUZZ_SCHED="$<TARGET_FILE:objcref-sched>")
  target_link_libraries(schedules-benchmark PRIVATE benchmark::benchmark)
  objcfuzz_host(schedules-benchmark asan)
  set_target_properties(schedules-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${OBJCFUZZ_BIN_DIR})
  add_dependencies(schedules-benchmark objcref-sched)
endif()

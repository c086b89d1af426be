objcfuzz_gtest(concurrent_test SOURCES judge_test.cc section_test.cc
  LIBRARIES objcfuzz_execute objcfuzz_test_runtimes)
target_compile_definitions(concurrent_test PRIVATE OBJCFUZZ_SCHED="$<TARGET_FILE:objcref-sched>")
objcfuzz_host(concurrent_test asan)
add_dependencies(concurrent_test objcref objcref-sched)
add_test(NAME concurrent_test_without_switch_points COMMAND concurrent_test --gtest_brief=1
         --gtest_filter=Schedule.GivesTheSame*:Schedule.Resumes*)
set_tests_properties(concurrent_test_without_switch_points PROPERTIES
                     ENVIRONMENT WITHOUT_SWITCH_POINTS=1)

add_executable(planted_race_test planted_race_test.cc)
target_link_libraries(planted_race_test PRIVATE objcfuzz_test_runtimes)
target_compile_options(planted_race_test PRIVATE -O0 -fsanitize=thread)
objcfuzz_host(planted_race_test tsan)
add_dependencies(planted_race_test objcref)
add_test(NAME planted_race_test COMMAND planted_race_test)
set_tests_properties(planted_race_test PROPERTIES ENVIRONMENT TSAN_OPTIONS=symbolize=0)

foreach(target threads schedules)
  add_test(NAME fuzz_${target}
           COMMAND objcfuzz fuzz ${target} --time 3 --jobs 1 --seed 1 --out ${target}-out)
endforeach()

add_test(NAME export_race COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/export_test.sh
         $<TARGET_FILE:objcfuzz> $<TARGET_FILE:objcref> ${CMAKE_C_COMPILER})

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

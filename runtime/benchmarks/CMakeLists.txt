find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

add_executable(objcref-benchmark EXCLUDE_FROM_ALL runtime_benchmark.mm
               $<TARGET_OBJECTS:objcref-start>)
target_compile_options(objcref-benchmark PRIVATE ${OBJCREF_OBJC_FLAGS})
target_link_libraries(objcref-benchmark PRIVATE objcref benchmark::benchmark)

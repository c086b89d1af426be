add_library(objcfuzz_script STATIC
  binary.cc churn.cc concurrent_moves.cc schedules.cc
  foldings.cc fuzzer_moves.cc generator.cc operation_table.cc operations.cc parse.cc phrases.cc
  neighbours.cc print.cc rewrite.cc scope.cc shrink.cc simplicity.cc spelling.cc swarm.cc
  targets.cc tokens.cc vocabulary.cc)
target_link_libraries(objcfuzz_script PUBLIC objcfuzz_base)

if(OBJCFUZZ_TESTS)
  set(form_sources binary.cc operations.cc parse.cc print.cc scope.cc spelling.cc tokens.cc)
  add_subdirectory(tests)
endif()

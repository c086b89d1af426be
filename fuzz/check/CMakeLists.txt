add_library(objcfuzz_check STATIC
  address_book.cc bodies.cc bulk.cc calls.cc class_calls.cc harness_methods.cc image_builder.cc images.cc
  interpreter.cc journal.cc
  metadata_calls.cc method_calls.cc object_calls.cc one_call.cc state_counters.cc sweep.cc
  encodings.cc probe_calls.cc questions.cc reflection_calls.cc root_class_calls.cc trace.cc weak_calls.cc world.cc
  concurrent/columns.cc concurrent/crew.cc concurrent/fiber_scheduler.cc
  concurrent/free_scheduler.cc concurrent/intercept.cc concurrent/judge.cc concurrent/linearize.cc
  concurrent/parallel.cc concurrent/plan.cc concurrent/recorder.cc concurrent/turn_scheduler.cc)
target_link_libraries(objcfuzz_check PUBLIC objcfuzz_oracle objcfuzz_subject)

if(OBJCFUZZ_TESTS)
  add_subdirectory(tests)
endif()

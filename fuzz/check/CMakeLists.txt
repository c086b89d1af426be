find_package(Boost 1.81 REQUIRED)

add_library(objcfuzz_check STATIC
  bodies.cc bulk.cc calls.cc class_calls.cc harness_methods.cc image_builder.cc images.cc
  interpreter.cc metadata_calls.cc method_calls.cc object_calls.cc state_counters.cc sweep.cc
  encodings.cc trace.cc weak_calls.cc world.cc)
target_link_libraries(objcfuzz_check PUBLIC objcfuzz_oracle objcfuzz_subject PRIVATE Boost::headers)

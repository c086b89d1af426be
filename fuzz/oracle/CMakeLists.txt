add_library(objcfuzz_oracle STATIC
  accessors.cc associations.cc class_graph.cc hooks.cc inspection.cc ivars.cc lifetimes.cc
  loading.cc metadata.cc methods.cc oracle.cc pools.cc rules.cc stores.cc verdict.cc
  answers.cc probes.cc encodings.cc reflection.cc root_class.cc types.cc weak.cc)
target_link_libraries(objcfuzz_oracle PUBLIC objcfuzz_script)

if(OBJCFUZZ_TESTS)
  add_subdirectory(tests)
endif()

add_library(objcfuzz_oracle STATIC rules.cc)
target_link_libraries(objcfuzz_oracle PUBLIC objcfuzz_script)

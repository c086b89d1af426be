objcfuzz_gtest(oracle_test SOURCES oracle_test.cc LIBRARIES objcfuzz_oracle)

# objcref with llvm-cov's counters, for `./run coverage`. They are mapped from the profile's file,
# so that a process which is forked or killed still leaves them.
objcref_add_variant(objcref-lines EXCLUDE_FROM_ALL)
target_compile_options(objcref-lines PRIVATE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-O0;-fprofile-instr-generate;-fcoverage-mapping>"
  "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-mllvm -runtime-counter-relocation>")
target_link_options(objcref-lines PRIVATE -fprofile-instr-generate)

if(OBJCFUZZ_TESTS)
  add_test(NAME corpus COMMAND objcfuzz replay --strict ${PROJECT_SOURCE_DIR}/corpus)
endif()

# shellcheck shell=bash
# replay, shrink, show and the targets as programs of their own.

test_replay_explains_failures() {
  write_removal
  expect 0 objcfuzz replay removal.ops
  says '1 passed .* 6 operations'
  FAULT=forget expect 1 objcfuzz replay removal.ops --runtime "$SHIM" --trace
  says 'removal.ops:[56]: finding: ASSOC-'
  says 'expected: '
  says '^  set owner k1 value'
  FAULT=segfault expect 1 objcfuzz replay removal.ops --runtime "$SHIM"
  says 'removal.ops:5: finding: crash: SIGSEGV in remove_all'
  FAULT=deadlock expect 1 objcfuzz replay removal.ops --runtime "$SHIM" --trace
  says 'removal.ops:5: finding: hang'
  says 'faulty_runtime.cc:[0-9]+'
  FAULT=overflow expect 1 objcfuzz replay removal.ops --runtime "$SHIM_ASAN"
  says 'sanitizer: heap-buffer-overflow in remove_all'
  says 'faulty_runtime.cc:[0-9]+'
  FAULT=leak expect 1 objcfuzz replay removal.ops --runtime "$SHIM_ASAN"
  says 'finding: leak'
}

test_each_build_gets_a_worker() {
  write_removal
  local library
  for library in "$BUILD"/lib/libobjcref.so "$BUILD"/lib/objcfuzz/libobjcref-{asan,tsan}.so; do
    expect 0 objcfuzz replay removal.ops --runtime "$library"
    LD_LIBRARY_PATH=${library%/*} expect 0 objcfuzz replay removal.ops --runtime "${library##*/}"
  done
}

test_replay_is_strict() {
  printf '%s\n' 'a = new Root' 'release a' 'release a' > twice.ops
  expect 2 objcfuzz replay twice.ops
  says 'twice.ops:3: this step cannot run'
  printf '%s\n' 'a = new Root' 'on_copy a {' '  retain_release a' '}' > hook.ops
  expect 2 objcfuzz replay hook.ops
  says 'hook.ops:3: this step never ran'
  printf '%s\n' 'A = class Root -m1 +m1 +initialize' 'on_initialize A { send A m1 }' 'a = new A' \
    'parallel { thread { lookup A m1 }; thread { send a m1 } }' > raced.ops
  expect 0 objcfuzz replay raced.ops

  mkdir folder
  write_removal
  mv removal.ops folder
  expect 2 objcfuzz replay folder/removal.ops --runtime libobjc.so.4
  says 'removal.ops:4: .*lacks associated objects'
  expect 2 objcfuzz replay folder --runtime libobjc.so.4
  printf '%s\n' 'A = class Root +m1' 'send A m1' > folder/send.ops
  expect 0 objcfuzz replay folder --runtime libobjc.so.4
  says '1 passed, 1 left out'
}

test_differences_fail_only_when_strict() {
  printf '%s\n' 'A = class Root +m1' 'find_class_method A.meta m1' > meta.ops
  expect 0 objcfuzz replay meta.ops --runtime libobjc.so.4
  says 'difference: CLASS-08'
  expect 1 objcfuzz replay meta.ops --runtime libobjc.so.4 --strict
  says 'finding: CLASS-08'
}

test_shrink() {
  write_removal
  expect 2 objcfuzz shrink removal.ops
  says 'does not fail'
  export FAULT=segfault
  expect 1 objcfuzz shrink removal.ops --runtime "$SHIM"
  mv log small.ops
  says '^remove_all' small.ops
  never_says '^(set|retain|get) ' small.ops
  expect 1 objcfuzz replay small.ops --runtime "$SHIM"
}

test_every_target_is_a_libfuzzer_program() {
  local target
  for target in $(objcfuzz list targets | cut -d' ' -f1); do
    expect 0 "$BUILD/lib/objcfuzz/targets/$target" -runs=200 -seed=1
    says 'DONE .*ft: [1-9]'
  done
  OBJCFUZZ_RUNTIME=libm.so.6 expect 2 "$BUILD/lib/objcfuzz/targets/mixed" -runs=1
}

test_libfuzzer_artifacts_replay() {
  export FAULT=forget
  OBJCFUZZ_RUNTIME=$SHIM expect 77 "$BUILD/lib/objcfuzz/targets/associations" -seed=1 \
    -max_total_time=60 -exact_artifact_path=artifact
  says '^DEDUP_TOKEN: ASSOC-'
  says 'remove_all [^ ]'
  expect 1 objcfuzz replay artifact --runtime "$SHIM"
  expect 0 objcfuzz show artifact
  says 'remove_all [^ ]'
  expect 0 objcfuzz replay artifact

  OBJCFUZZ_RUNTIME=libobjc.so.4 expect 77 "$BUILD/lib/objcfuzz/targets/classes" -seed=1 \
    -max_total_time=60 -exact_artifact_path=forked
  says '^DEDUP_TOKEN: '
}

# shellcheck shell=bash
# Help, bad usage and bad input.

test_help() {
  expect 0 objcfuzz --version
  says '^objcfuzz [0-9]+\.[0-9]+'
  expect 0 objcfuzz --help
  says 'replay +Run saved inputs'
  expect 0 objcfuzz fuzz --help
  says '--stop-at-first'
  says '^  objcfuzz fuzz --runtime'
  says 'stop\\-at\\-first' "$BUILD/share/man/man1/objcfuzz.1"
  # shellcheck source=/dev/null
  source "$BUILD/share/bash-completion/completions/objcfuzz"
  COMP_WORDS=(objcfuzz fuzz asso) COMP_CWORD=2
  _objcfuzz objcfuzz asso fuzz
  [[ ${COMPREPLY[*]} == associations ]] || fail "completion gave ${COMPREPLY[*]}"
  expect 0 objcfuzz list
  says 'set OWNER KEY VALUE'
  says 'ASSOC-01 +contract'
  expect 0 objcfuzz --runtime libobjc.so.4 list targets
  says '^associations .*left out'
}

test_bad_usage() {
  expect 2 objcfuzz
  expect 2 objcfuzz fuz
  says "did you mean 'fuzz'"
  expect 2 objcfuzz fuzz asociations
  says "did you mean 'associations'"
  expect 2 objcfuzz fuzz --tme 1
  says "did you mean '--time'"
  expect 2 objcfuzz fuzz --family objfv
  says "did you mean 'objfw'"
  local option
  for option in --time=-1 --time=0 --time=nan --time=1m --jobs=0 --jobs=99999 --seed=-3 --seed=1e3; do
    expect 2 objcfuzz fuzz "$option"
    says "${option%=*} takes"
  done
  expect 2 objcfuzz fuzz --time
  expect 2 objcfuzz show
  says 'usage: objcfuzz show'
  [[ ! -e objcfuzz-out ]] || fail "bad usage made an output folder"
}

test_bad_scripts() {
  printf 'a = new Root\n\nrelase a\n' > typo.ops
  local command
  for command in replay show shrink; do
    expect 2 objcfuzz "$command" typo.ops
    says "typo.ops:3: .*release"
    expect 2 objcfuzz "$command" missing.ops
    says 'missing.ops: No such file'
  done
  echo 'version 9999' > newer.ops
  expect 2 objcfuzz replay newer.ops
  says 'newer.ops:1: .*version'
  truncate -s 1G huge.ops
  expect 2 objcfuzz replay huge.ops
  says 'over the limit'
  expect 2 objcfuzz show /dev/zero
  mkdir empty
  expect 2 objcfuzz replay empty
  says 'holds no scripts'
  echo '# nothing' > idle.ops
  expect 2 objcfuzz replay idle.ops
  says 'nothing was checked'
}

test_bad_libraries() {
  write_removal
  expect 2 objcfuzz fuzz --runtime ./missing.so
  says 'missing.so: No such file'
  expect 2 objcfuzz fuzz --runtime libm.so.6
  says 'Objective-C runtime'
  expect 2 objcfuzz check --runtime removal.ops
  says 'removal.ops'
  head -c 5000 "$BUILD/lib/libobjcref.so" > short.so
  expect 2 objcfuzz replay removal.ops --runtime short.so
  says 'cut short'
  expect 2 objcfuzz fuzz associations --runtime libobjc.so.4
  says 'needs associated objects'
  FAULT=dies-loading expect 2 objcfuzz fuzz --runtime "$SHIM"
  says 'crashes while loading'
  FAULT=stuck-loading expect 2 objcfuzz fuzz --runtime "$SHIM"
  says 'hangs while loading'
}

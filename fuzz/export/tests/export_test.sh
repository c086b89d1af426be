# shellcheck shell=bash
# Exports scripts, then builds and runs each program by the commands in its own first lines.

here=$(dirname "${BASH_SOURCE[0]}")
# For the objcref that the runtime with faults links to.
export LD_LIBRARY_PATH=$BUILD/lib

# build FORM SCRIPT [OPTION...]: the command that runs the program goes to the file `run`.
build() {
  local -A files=([c]=repro.c [objc]=repro.m [gtest]=repro.cc)
  objcfuzz export "$2" --as "$1" "${@:3}" > "${files[$1]}" 2> log || fail "cannot export $2 as $1"
  sed -n 's|^//   \$ ||p' "${files[$1]}" > commands
  tail -n 1 commands > run
  expect 0 sh -ec "$(head -n -1 commands)"
  never_says warning
}

write() { printf '%s\n' "$@" > script.ops; }

# reproduces FORMS FAULT EXPECTED ACTUAL: script.ops shows the fault, and passes without it.
reproduces() {
  local form
  for form in $1; do
    FAULT=$2 build "$form" script.ops --runtime "$WITH_FAULTS"
    expect 1 env FAULT="$2" sh run
    says "expected: $3$"
    says "actual: +$4$"
    expect 0 sh run
  done
}

# passes FORMS SCRIPT [OPTION...]
passes() {
  local form
  for form in $1; do
    build "$form" "${@:2}"
    expect 0 sh run
    [[ $form == gtest ]] || says 'expected: -\['
  done
}

test_every_operation_on_objcref() {
  passes 'c objc' "$here/every_family.ops"
  passes 'c objc gtest' "$here/objcref_only.ops"
  says 'for \(int i = 0; i < 20; i\+\+\)' repro.c
}

test_every_probe_on_objcref() {
  { cat "$here/../../../corpus/classes/probes.ops"; echo 'A = class Root -m1; o1 = new A; send o1 m1'; } > script.ops
  passes 'c objc gtest' script.ops
}

test_every_common_operation_on_gcc() {
  grep -v -e '^on_initialize' "$here/every_family.ops" > script.ops
  passes 'c objc gtest' script.ops --runtime libobjc.so.4
  says '^@implementation FuzzA \(' repro.m
}

test_a_bug_of_gcc() {
  write 'A = class Root -m1' 'B = class A' 'replace_method B m1'
  local form
  for form in c objc; do
    build "$form" script.ops --runtime libobjc.so.4
    expect 1 sh run
    says 'actual: +-\[A m1\]'
  done
}

# These runtimes fail some of the script, so the program has to fail too.
repeats_failures() {
  [[ -n $1 ]] || skip "the library's variable is not set"
  local form status=0
  objcfuzz replay --strict "$here/every_family.ops" --runtime "$1" > log || status=$?
  for form in c objc gtest; do
    build "$form" "$here/every_family.ops" --runtime "$1"
    expect "$status" sh run
  done
}
test_libobjc2() { repeats_failures "${OBJCFUZZ_LIBOBJC2-}"; }
test_objfw() { repeats_failures "${OBJCFUZZ_OBJFW-}"; }

test_wrong_result() {
  write 'int = new Root' 'free = new Root' 'set int k1 free retain' 'get int k1' 'release int'
  reproduces 'c objc' 'get gives nil' free nil
  never_says 'objc_release\(the_int' repro.c
  FAULT='get gives nil' build gtest script.ops --runtime "$WITH_FAULTS"
  expect 1 env FAULT='get gives nil' sh run
  says FAILED
  expect 0 sh run
}

test_wrong_counts() {
  write 'a = new Root' 'b = new Custom' 'set a k1 b retain' 'release b' 'get a k1'
  reproduces c 'set leaks' 2 3
  reproduces c 'get releases' alive deallocated
}

test_wrong_callbacks() {
  write 'a = new Root' 'b = new Custom' 'c = new Custom' 'set a k1 b retain' 'set a k1 c retain'
  reproduces c 'set releases first' '\[c retain\]' '\[b release\]'
  write 'a = new Root' 'set a k1 a copy'
  reproduces c 'set copies twice' '\[a copy\]' '\[a copy\], \[a copy\]'
  write 'A = class Root +initialize' 'a = new A'
  reproduces 'c objc' 'new initializes' 'no call' '\[A initialize\]'
  write 'a = new RootCxx'
  reproduces c 'new constructs twice' '-\[RootCxx .cxx_construct\]' '.*, .*'
}

test_failure_inside_a_hook() {
  write 'a = new Root' 'b = new Root' 'set a k1 a assign' 'on_dealloc b { get a k1 }' 'release b'
  reproduces 'c objc' 'get gives nil' a nil
}

test_crash_and_hang() {
  write 'a = new Root' 'remove_all a'
  reproduces c 'remove_all crashes' 'a normal end' Aborted
  reproduces c 'remove_all hangs' 'a normal end' 'a hang'
}

test_wrong_loading() {
  write 'image {' 'A = class Root' 'category A +load' 'category A +load' '}'
  reproduces 'c objc' 'loads run backwards' '\+\[A\(category 1\) load\]' '.*category 2.*'
  write 'A = class Root' 'send A m1' 'category A +load'
  reproduces 'c objc' 'a load is missed' '\+\[A\(category 1\) load\]' 'no call'
  write 'image {' 'A = class Root' 'category A +m1' 'category A +m1' '}' 'send A m1'
  reproduces 'c objc' 'first category wins' '.*category 2.*' '.*category 1.*'
}

test_wrong_metadata() {
  write 'A = class Root -m1 i2' 'category A -m1' 'list_methods A' 'list_ivars A' 'inspect_class A'
  reproduces c 'list is short' '-\[A\(category 1\) m1\], -\[A m1\]' '-\[A\(category 1\) m1\]'
  reproduces c 'list has no end' yes no
  reproduces c 'ivar is off' 0 1
  reproduces c 'rwe is wrong' yes no
}

test_weak_variable_that_is_not_cleared() {
  write 'o1 = new Root' 'weak_store w1 o1' 'weak_store w1 nil'
  reproduces c 'weak ignores nil' yes no
}

test_late_write_to_a_weak_variable() {
  write 'weak_store w1 nil' 'weak_store w2 nil' 'weak_destroy w1' 'weak_destroy w2'
  reproduces c 'weak writes late' 'no write to a destroyed weak variable' 'a write'
}

test_library_with_an_awkward_path() {
  mkdir -p "it's */ here"
  cp "$BUILD/lib/libobjcref.so" "it's */ here/"
  write 'A = class Root -m1' 'lookup A m1'
  passes c script.ops --runtime "it's */ here/libobjcref.so"
}

test_race_on_a_correct_runtime() {
  write 'a = new Root' 'parallel {' 'thread { retain a }' 'thread { retain a }' '}'
  build c script.ops
  expect 0 sh run
}

test_refusals() {
  write 'a = new Root' 'release a' 'retain a'
  expect 2 objcfuzz export script.ops
  says 'needs --as'
  expect 2 objcfuzz export script.ops --as c
  says 'script.ops:3: this step cannot run'
}

#!/usr/bin/env bash
# Runs one end-to-end test in an empty folder: run_test.sh BUILD FAULTY_RUNTIME_DIR SCRIPT NAME
set -euo pipefail

export BUILD=$1 SHIM=$2/libfaulty-runtime.so SHIM_ASAN=$2/libfaulty-runtime-asan.so
export PATH=$BUILD/bin:$PATH
scratch=$(mktemp -d)
supervisor=
trap '[[ -z $supervisor ]] || kill -9 "$supervisor" 2> /dev/null; rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*"
  [[ ! -f log ]] || cat log
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

# expect STATUS COMMAND...: runs it with its output in the file `log`.
expect() {
  local status=0
  "${@:2}" > log 2>&1 || status=$?
  [[ $status == "$1" ]] || fail "'${*:2}' gave status $status, not $1"
}

# says PATTERN [FILE]
says() { grep -Eq -- "$1" "${2-log}" || fail "${2-log} has no line like: $1"; }
never_says() { ! grep -Eq -- "$1" "${2-log}" || fail "${2-log} has a line like: $1"; }

# report CONDITION [FOLDER]: a jq condition on report.json.
report() {
  jq -e "$1" "${2-objcfuzz-out}/report.json" > /dev/null || fail "report.json does not have: $1"
}

# eventually COMMAND...
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@" > /dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "this never held: $*"
    sleep 0.05
  done
}

# A script that reaches the faults of the faulty runtime.
write_removal() {
  printf '%s\n' 'owner = new Root' 'value = new Root' 'retain value' 'set owner k1 value retain' \
    'remove_all owner' 'get owner k1' > removal.ops
}

# find_fault ARGS...: fuzzes the faulty runtime up to its first finding.
find_fault() {
  expect 1 objcfuzz fuzz associations --runtime "$SHIM" --jobs 1 --no-seeds --stop-at-first "$@"
}

# start_fuzzing ARGS...: in the background, with its output in `fuzz.log`.
start_fuzzing() {
  objcfuzz fuzz associations --time 100 --jobs 1 "$@" > fuzz.log 2>&1 &
  supervisor=$!
}

# finish_fuzzing SIGNAL STATUS
finish_fuzzing() {
  local status=0
  kill "-$1" "$supervisor"
  wait "$supervisor" || status=$?
  supervisor=
  cp fuzz.log log
  [[ $status == "$2" ]] || fail "the run ended with status $status, not $2"
}

# The programs of ours that were started in this folder and still run.
our_processes() {
  local process
  for process in /proc/[0-9]*; do
    if [[ $process/cwd -ef $scratch && $(readlink "$process/exe") == */objcfuzz* ]]; then
      echo "${process#/proc/}"
    fi
  done
}
no_processes() { [[ -z $(our_processes) ]]; }
has_files() { [[ -n $(find "$1" -type f -name "${2-*}" -size +0 -print -quit) ]]; }

cd "$scratch"
# shellcheck source=/dev/null
source "$3"
"test_$4"
eventually no_processes
! has_files . '*.objcfuzz-tmp' || fail "a half-written file is left"

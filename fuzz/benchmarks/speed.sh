#!/usr/bin/env bash
# `./run speed [TEXTBOOK_SOURCE]`: throughput and scaling, as Markdown. Runs that are compared
# take turns, so that a busy machine slows both.
set -euo pipefail

readonly build=$1 textbook_source=${2-}
readonly objcfuzz=$build/bin/objcfuzz
readonly seeds=(1 2 3 4 5) seconds=10
work=$(mktemp -d)
readonly work
trap 'rm -rf "$work"' EXIT

median() { jq -s 'sort | .[length / 2 | floor]' "$1"; }
ratio() { jq -n "$1 / $2 * 100 | round / 100"; }

# campaign TARGET JOBS SEED [WRAPPER...]
campaign() {
  rm -rf "$work/out"
  "${@:4}" "$objcfuzz" fuzz "$1" --jobs "$2" --seed "$3" --time $seconds --no-seeds \
    --out "$work/out" > "$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
}
from_report() { jq "$1" "$work/out/report.json"; }

textbook_rate() {
  local start=$EPOCHREALTIME operations
  # It stops in the second after its limit.
  operations=$(RUNTIME=$build/lib/objcfuzz/libobjcref-asan.so "$work/textbook" -seed="$1" \
    -max_total_time=$((seconds - 1)) -artifact_prefix="$work/" 2>&1 |
    sed -n 's/^checked operations: //p')
  jq -n "$operations / ($EPOCHREALTIME - $start) | round"
}

throughput() {
  local seed jobs
  if [[ $textbook_source ]]; then
    clang++-19 -std=c++20 -O2 -g -fsanitize=fuzzer,address,undefined "$textbook_source" \
      -o "$work/textbook"
  fi
  for seed in "${seeds[@]}"; do
    for jobs in 2 1; do
      campaign associations $jobs "$seed"
      from_report '.operations / .seconds | round' >> "$work/jobs$jobs"
    done
    from_report '(.operation_counts | .set + .remove_all + .release + .dispose) * 100 /
      .operations | round' >> "$work/changes"
    [[ -z $textbook_source ]] || textbook_rate "$seed" >> "$work/textbook-rate"
  done
  local one two
  one=$(median "$work/jobs1") two=$(median "$work/jobs2")
  echo "| associations | Checked operations a second | Ratio |"
  echo "|---|---|---|"
  echo "| 1 job ($(median "$work/changes")% sets, removals and releases) | $one | |"
  echo "| 2 jobs, against 1 | $two | $(ratio "$two" "$one") |"
  [[ $textbook_source ]] || return 0
  local theirs
  theirs=$(median "$work/textbook-rate")
  echo "| The textbook fuzzer, and 1 job against it | $theirs | $(ratio "$one" "$theirs") |"
}

# The share of the last profile's samples whose library or symbol matches.
share() {
  perf report -i "$work/perf.data" --stdio --sort "$1" 2> /dev/null |
    awk -v pattern="$2" '$0 ~ pattern { sum += $1 } END { printf "%.0f%%", sum }'
}

targets() {
  local target rate
  echo "| Target | Scripts a second | Time in objcref | Time in ASan's library |"
  echo "|---|---|---|---|"
  for target in associations categories classes loading accessors weak encodings mixed; do
    campaign $target 1 1
    rate=$(from_report '.executions / .seconds | round')
    if perf record -q -o "$work/perf.data" true 2> /dev/null; then
      campaign $target 1 1 perf record -q -F 500 -o "$work/perf.data"
      echo "| $target | $rate | $(share dso libobjcref) | $(share sym '__asan|__sanitizer|__interceptor') |"
    else
      echo "| $target | $rate | perf is not allowed here | |"
    fi
  done
}

# replay_row TITLE PATH RUNS
replay_row() {
  local start
  rm -f "$work/times"
  for _ in $(seq "$3"); do
    start=$EPOCHREALTIME
    /usr/bin/time -f %M -o "$work/memory" "$objcfuzz" replay "$2" > /dev/null
    jq -n "($EPOCHREALTIME - $start) * 1000 | round" >> "$work/times"
  done
  echo "| $1 | $(median "$work/times") | $(($(< "$work/memory") / 1024)) |"
}

# One owner takes ever more values, under a thousand keys.
long_script() {
  awk -v steps="$1" 'BEGIN {
    print "owner = new Root"
    for (i = 1; i <= steps / 10; i++) {
      key = "k" (i % 1000 + 1)
      print "v" i " = new Root; set owner " key " v" i " copy; get owner " key
      for (j = 0; j < 3; j++) print "set v" i " k1 owner retain; get v" i " k1"
      print "release v" i
    }
  }'
}

scaling() {
  local steps size
  echo "| Replay | Milliseconds | Largest process (MB) |"
  echo "|---|---|---|"
  for steps in 10 1000 10000 100000; do
    long_script $steps > "$work/long.ops"
    replay_row "One script of $steps steps" "$work/long.ops" 5
  done
  campaign associations 1 1
  for size in 1 2 3 4 5 6 7 8 9 10; do
    mkdir -p "$work/corpus"
    cp -r "$work/out/corpus/associations" "$work/corpus/$size"
    if ((size == 1 || size == 10)); then
      replay_row "A corpus of $(find "$work/corpus" -type f | wc -l) scripts" "$work/corpus" 1
    fi
  done
}

throughput
echo
targets
echo
scaling

#!/usr/bin/env bash
# Uses objcfuzz as others would: from its packages, from CMake projects, and under other engines.
# Usage: integration.sh CASE SOURCE_DIR BUILD_DIR
set -euo pipefail

readonly case=$1 source_dir=$2 build_dir=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod a+rwx "$scratch"
cd "$scratch"

as_ordinary_user() {
  if ((EUID == 0)); then
    setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME="$scratch" "$@"
  else
    "$@"
  fi
}

# expect_in FILE PATTERN
expect_in() {
  grep -Eq "$2" "$1" && return
  echo "$1 does not match $2:"
  tail -n 40 "$1"
  return 1
}

# The installed programs must need nothing of the build.
use_installed() {
  local objcfuzz=$1/bin/objcfuzz
  if readelf -d "$objcfuzz" "$1"/lib/objcfuzz/objcfuzz-* | grep -F "$build_dir"; then return 1; fi
  as_ordinary_user "$objcfuzz" fuzz --time 4 --out out
  expect_in out/report.json '"operations": [1-9]'
  as_ordinary_user "$objcfuzz" replay "$1/share/objcfuzz/corpus/associations"
  as_ordinary_user "$objcfuzz" check --seed 1 --cases 5 --out out-properties
}

build_consumer() {
  cp -r "$source_dir/runtime" runtime
  cmake -S "$source_dir/cmake/tests/consumer" -B consumer -G Ninja -DRUNTIME="$scratch/runtime" \
    -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 "$@"
  cmake --build consumer
  ctest --test-dir consumer --output-on-failure | tee ctest.log
  expect_in ctest.log '0 tests failed out of 3'
  expect_in consumer/objcfuzz-out/myobjc/summary.md 'AddressSanitizer, coverage'
}

case $case in
  deb)
    cpack --config "$build_dir/CPackConfig.cmake" -G DEB -B .
    dpkg-deb --extract objcfuzz_*.deb root
    use_installed "$scratch/root/usr"
    ;;
  tarball)
    cpack --config "$build_dir/CPackConfig.cmake" -G TGZ -B .
    mkdir "moved here"
    tar -xf objcfuzz-*.tar.gz -C "moved here" --strip-components=1
    use_installed "$scratch/moved here"
    ;;
  find_package)
    cmake --install "$build_dir" --prefix prefix > /dev/null
    build_consumer -DCMAKE_PREFIX_PATH="$scratch/prefix"
    # The same tests must fail once the runtime has a fault.
    patch -p1 < "$(find "$source_dir/fuzz/mutants" -name 'assoc*.patch' | sort | head -n 1)"
    cmake --build consumer
    if ctest --test-dir consumer -R fuzz; then exit 1; fi
    ls consumer/objcfuzz-out/myobjc/findings/*/repro.ops
    ;;
  fetch_content)
    build_consumer -DREPOSITORY="file://$source_dir" -DCOMMIT="$(git -C "$source_dir" rev-parse HEAD)"
    ;;
  clusterfuzzlite)
    mkdir work out
    flags="-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
    flags+=" -fsanitize=address -fsanitize-address-use-after-scope -fsanitize=fuzzer-no-link"
    # Debian's libFuzzer is built on libstdc++, where the service's brings its own libc++.
    (cd "$source_dir" && env CC=clang-19 CXX=clang++-19 CFLAGS="$flags" \
      CXXFLAGS="$flags -stdlib=libc++" \
      LIB_FUZZING_ENGINE="-fsanitize=fuzzer -lc++ -l:libstdc++.so.6" \
      WORK="$scratch/work" OUT="$scratch/out" .clusterfuzzlite/build.sh)
    rm -rf work
    mv out moved
    for seeds in moved/*_seed_corpus.zip; do
      target=${seeds%_seed_corpus.zip}
      mkdir "$target-seeds"
      (cd "$target-seeds" && cmake -E tar xf "$scratch/$seeds")
      "$target" -seed=1337 -runs=500 -max_len=8192 -timeout=25 "$target-seeds" 2> run.log ||
        { cat run.log && exit 1; }
      expect_in run.log 'DONE +cov: [0-9]{3}'
    done
    ;;
  afl)
    # AFL++ may have been installed since the build was configured.
    cmake "$build_dir" > /dev/null
    cmake --build "$build_dir" --target objcfuzz-afl
    mkdir seeds
    # Any bytes are a script, and AFL++ cannot mutate the text form to any purpose.
    printf '\1\11\2\24\11\1\11\1\25\11\1' > seeds/set-and-get
    AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_NO_AFFINITY=1 \
      afl-fuzz -V 10 -s 1 -t 5000 -i seeds -o out -- "$build_dir/afl/mixed" > run.log ||
      { cat run.log && exit 1; }
    expect_in out/default/fuzzer_stats '^corpus_found +: [1-9]'
    expect_in out/default/fuzzer_stats '^saved_crashes +: 0'
    "$build_dir/bin/objcfuzz" replay out/default/queue/id*
    ;;
  *)
    echo "unknown case $case" >&2
    exit 2
    ;;
esac

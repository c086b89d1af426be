#!/bin/bash -eu
# Builds the fuzz targets for OSS-Fuzz and ClusterFuzzLite, from the root of the checkout.

cmake -S . -B "$WORK/build" -DOBJCFUZZ_TESTS=OFF -DOBJCFUZZ_ENGINE="$LIB_FUZZING_ENGINE" \
  -DCMAKE_ASM_COMPILER="$CC"
cmake --build "$WORK/build" --parallel "$(nproc)"
cmake --install "$WORK/build" --prefix "$OUT"

for seeds in corpus/*/; do
  target=$(basename "$seeds")
  [[ -x $OUT/$target ]] || continue
  (cd "$seeds" && cmake -E tar cf "$OUT/${target}_seed_corpus.zip" --format=zip -- *)
  printf '[libfuzzer]\nmax_len = 8192\n' > "$OUT/$target.options"
done

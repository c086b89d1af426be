name: fuzz

on:
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  short:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ./run test
      - run: ./run fuzz --time 120
      - if: always() && hashFiles('objcfuzz-out/summary.md') != ''
        run: cat objcfuzz-out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: objcfuzz-out
          path: objcfuzz-out

  nightly:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: all
            targets: ""
          # This target runs under ThreadSanitizer.
          - name: tsan
            targets: threads
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: objcfuzz-out/corpus
          key: corpus-${{ matrix.name }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.name }}-
      - run: ./run fuzz ${{ matrix.targets }} --time 3600
      - if: always() && hashFiles('objcfuzz-out/summary.md') != ''
        run: |
          cat objcfuzz-out/summary.md >> "$GITHUB_STEP_SUMMARY"
          build/bin/objcfuzz corpus minimize
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: objcfuzz-out/corpus
          key: corpus-${{ matrix.name }}-${{ github.run_id }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: objcfuzz-out-${{ matrix.name }}
          path: objcfuzz-out

# Races a pull request against its base. Copy it to .github/workflows/, change the two lines
# that are marked, and set the repository variable CIPHERBENCH_REPOSITORY to cipherbench's Git URL.
name: speed

on: pull_request

permissions:
  contents: read

jobs:
  race:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: old
      # The pull request, merged into its base.
      - uses: actions/checkout@v4
        with:
          path: new
      # Change the key to get a newer cipherbench.
      - uses: actions/cache@v4
        id: cache
        with:
          path: ~/.cargo/bin/cipherbench
          key: cipherbench-0.2.0-${{ runner.os }}-${{ runner.arch }}
      - name: Install cipherbench
        if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$REPOSITORY" cipherbench
        env:
          REPOSITORY: ${{ vars.CIPHERBENCH_REPOSITORY }}
      # It fails with 3 if the pull request is surely over 2% slower, with 4 if that could not be
      # judged, and with 1 if an output is wrong.
      - name: Race
        run: |
          for side in old new; do
            cc -O2 -shared -fPIC "$side/sha256.c" -o "$side.so"  # your build
          done
          cases=(sha256 --size "64,16KiB")  # your algorithms and sizes
          status=0
          cipherbench run "${cases[@]}" --backend old=library:old.so --backend new=library:new.so \
            --baseline old --fail-if-slower 2% -o race.md || status=$?
          if [ -f race.md ]; then cat race.md >>"$GITHUB_STEP_SUMMARY"; fi
          exit "$status"

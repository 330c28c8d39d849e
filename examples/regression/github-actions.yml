# Copy to .github/workflows/, with the suite in tiling/. Set the repository variable TILECALC_GIT to where tilecalc's
# source is, TILECALC_REF to the commit to use, and OPERATORS to the folder of your operators' sources.
name: tiling keys
on: [push, pull_request]

permissions:
  contents: read
  checks: write

env:
  TILECALC_GIT: ${{ vars.TILECALC_GIT }}
  TILECALC_REF: ${{ vars.TILECALC_REF }}

jobs:
  check:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - name: Build tilecalc
        run: |
          git clone "$TILECALC_GIT" "$RUNNER_TEMP/tilecalc"
          git -C "$RUNNER_TEMP/tilecalc" checkout "$TILECALC_REF"
          make -C "$RUNNER_TEMP/tilecalc" setup all
          echo "$RUNNER_TEMP/tilecalc/build" >> "$GITHUB_PATH"
      - name: Check the suite
        run: |
          tilecalc check tiling --shard "$SHARD" --junit tiling.xml
      - name: Publish the report
        if: ${{ !cancelled() }}
        uses: mikepenz/action-junit-report@v5
        with:
          report_paths: tiling.xml
          check_name: tiling keys ${{ env.SHARD }}

  # Shows what a pull request changes. A difference does not fail the job, and an error does.
  diff:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    env:
      BASE: ${{ github.event.pull_request.base.sha }}
      OPERATORS: ${{ vars.OPERATORS }}
    steps:
      - uses: actions/checkout@v4
      - name: Build tilecalc
        run: |
          git clone "$TILECALC_GIT" "$RUNNER_TEMP/tilecalc"
          git -C "$RUNNER_TEMP/tilecalc" checkout "$TILECALC_REF"
          make -C "$RUNNER_TEMP/tilecalc" setup all
          echo "$RUNNER_TEMP/tilecalc/build" >> "$GITHUB_PATH"
      - name: Compare the branch with its base
        run: |
          git fetch --depth=1 origin "$BASE"
          git worktree add --detach ../base "$BASE"
          tilecalc diff tiling --plugin "../base/$OPERATORS" --to-plugin "$OPERATORS" --markdown > diff.md || [ $? = 1 ]
          cat diff.md >> "$GITHUB_STEP_SUMMARY"

# Add to .gitlab-ci.yml, with the suite in tiling/. Set the variable TILECALC_GIT to where tilecalc's source is,
# TILECALC_REF to the commit to use, and OPERATORS to the folder of your operators' sources.
.tilecalc:
  image: debian:12
  before_script:
    - apt-get update -qq && apt-get install -y -qq git make
    - git clone "$TILECALC_GIT" /opt/tilecalc
    - git -C /opt/tilecalc checkout "$TILECALC_REF"
    - make -C /opt/tilecalc setup all
    - export PATH="/opt/tilecalc/build:$PATH"

tiling keys:
  extends: .tilecalc
  parallel: 2
  script:
    - tilecalc check tiling --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --junit tiling.xml
  artifacts:
    when: always
    reports:
      junit: tiling.xml

# Shows what a merge request changes. A difference does not fail the job, and an error does.
tiling diff:
  extends: .tilecalc
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    BASE: $CI_MERGE_REQUEST_DIFF_BASE_SHA
  script:
    - git fetch --depth=1 origin "$BASE"
    - git worktree add --detach ../base "$BASE"
    - tilecalc diff tiling --plugin "../base/$OPERATORS" --to-plugin "$OPERATORS" --markdown > diff.md || [ $? = 1 ]
  after_script:
    - git worktree remove --force ../base
  artifacts:
    expose_as: tiling diff
    paths: [diff.md]

# Add to .gitlab-ci.yml, with the suite in tiling/. Set the variable TILECALC_GIT to where tilecalc's source is, and
# TILECALC_REF to the commit to use.
tiling keys:
  image: debian:12
  parallel: 2
  before_script:
    - apt-get update -qq && apt-get install -y -qq git make
    - git clone "$TILECALC_GIT" /opt/tilecalc
    - git -C /opt/tilecalc checkout "$TILECALC_REF"
    - make -C /opt/tilecalc setup all
    - export PATH="/opt/tilecalc/build:$PATH"
  script:
    - tilecalc check tiling --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --junit tiling.xml
  artifacts:
    when: always
    reports:
      junit: tiling.xml

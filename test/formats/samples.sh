#!/usr/bin/env bash
# Usage: samples.sh TILECALC FOLDER
# Reads the real files of CANN's tools in FOLDER/samples.
set -euo pipefail
tilecalc=$1
platforms=$2/platforms.jsonl
cd "$2/samples"

same() {
  [[ $1 == "$2" ]] || {
    echo "line ${BASH_LINENO[0]}: expected '$2', got '$1'" >&2
    exit 1
  }
}

# The summary, and the statuses of the cases. Some files hold no case, and some cases are rejected.
imported() {
  { "$tilecalc" import "$@" 2>&1 >/dev/null || true; } | sed -n 's/ skipped.*//p' | tr '\n' ' '
  { "$tilecalc" import "$@" | "$tilecalc" tile - --get status || true; } 2>/dev/null | sort | uniq -c | xargs
}
same "$(imported ttk/*.csv)" '66 cases from 103 rows; 37 63 ok 3 rejected'
same "$(imported msopst/*.json)" '5 cases from 8 rows; 3 5 ok'
same "$(imported msprof/*.csv)" '13 cases from 37 rows; 18 13 ok'

for file in platform_config/Ascend*.ini; do
  name=$(basename "$file" .ini)
  same "$("$tilecalc" platforms "$file" --json | jq -cS 'del(.name)')" \
    "$(jq -cS --arg name "${name/%910B/910B-gen1}" 'select(.name == $name) | del(.name)' "$platforms")"
done
same "$(for file in platform_config/edited_crlf.ini hardware_info/*.json; do
  "$tilecalc" platforms "$file" --json | jq -r '"\(.cube_cores)/\(.vector_cores)"'
done | xargs)" '20/40 64/64 64/64 24/24 32/32 32/64'

for op in Round Power BatchNormGrad; do
  test=$(jq -c --arg op "$op" 'select(.op == $op)' tiling_data/unit_test_strings.jsonl)
  field() { jq -r "$1" <<<"$test"; }
  request=$(field '{op, inputs, attrs, platform: {soc, core_count: .cores, ub_size}}')
  same "$("$tilecalc" tile - --words "$(field .word)" <<<"$request")" "$(field .words)"
  "$tilecalc" decode --key "$(field .tiling_key)" --words "$(field .word)" "$(field .words)" --against - <<<"$request"
done

for file in tiling_data/composed_power_{tiling.bin,report.txt}; do
  same "$("$tilecalc" decode Power --key 100 "$file" --json | jq -c '.tiling_data | [.baseTiling.ubFormer, .scale == 1]')" '[16384,true]'
done
logged() { "$tilecalc" decode "tiling_data/plog_$1.txt" --json | jq -c '[.op, .tiling_key, .block_dim, (.inputs | length), .words[0]]'; }
same "$(logged gather_v3)" '["GatherV3",10330,48,2,10330]'
same "$(logged gather_v2_decimal)" '["GatherV2",0,32,3,4]'
same "$(logged add_custom)" '["AddCustom",0,8,0,34359754752]'

# shellcheck shell=bash
# Completion of tilecalc for bash. The program answers with "files" or "names", and then a whole word on each line.
_tilecalc() {
  local line=${COMP_LINE:0:COMP_POINT} answer index
  local word=${line##*[[:space:]]}
  # bash replaces only $2, which starts after the last = or :.
  local kept=$((${#word} > ${#2} ? ${#word} - ${#2} : 0))
  mapfile -t answer < <("${1/#\~\//$HOME/}" completion --line="$line" 2>/dev/null)
  COMPREPLY=()
  for ((index = 1; index < ${#answer[@]}; index++)); do
    COMPREPLY+=("${answer[index]:kept}")
  done
  if [[ ${COMPREPLY[0]-} == *[=.] ]]; then
    compopt -o nospace 2>/dev/null
  fi
  if [[ ${answer[0]-} == files ]]; then
    if [[ $2 == @* ]]; then
      mapfile -t COMPREPLY < <(compgen -P @ -f -- "${2#@}")
      compopt -o nospace 2>/dev/null
    elif ((${#COMPREPLY[@]} == 0)); then
      compopt -o default 2>/dev/null
    else
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
      compopt -o filenames 2>/dev/null
    fi
  fi
  return 0
}

complete -F _tilecalc tilecalc

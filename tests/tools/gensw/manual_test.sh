#!/usr/bin/env bash
# manual_test.sh GENSW: the page and the completion know what --help knows.
set -euo pipefail
gensw=$1

fail() {
    echo "$*" >&2
    exit 1
}

# completes EXPECTED WORD…: the last word is the one under the cursor.
completes() {
    COMP_WORDS=(gensw "${@:2}") COMP_CWORD=$(($# - 1)) COMPREPLY=()
    _gensw gensw "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}', not '$1'"
}

# shellcheck source=/dev/null
source <("$gensw" manual --format bash)
completes report rep
completes --html report run.json --ht
completes "man bash" manual --format ""
completes "" report ""
completes shopt trace -o run.json -- shop
completes "" trace -- program --out

page=$("$gensw" manual | sed 's/\\-/-/g')
for subcommand in $("$gensw" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p'); do
    help=$("$gensw" "$subcommand" --help)
    [[ $help == *Example:*"gensw $subcommand"* ]] || fail "$subcommand has no example"
    [[ $page == *".SS \\&gensw $subcommand"* ]] || fail "the page lacks $subcommand"
    while read -r option; do
        [[ $option == --help || $page == *"$option"* ]] || fail "the page lacks $subcommand $option"
    done < <(sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
done

# Bash completion for the tools of ct-instrument. The options come from each tool's own --help.

_ct_complete() {
  local tool=$1 word=$2 option=$3 choices
  # Bash splits --probe=fl into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ $option == --coverage ]]; then
    choices="none function statement decision mcdc"
  elif [[ $option == --probe ]]; then
    choices="flag bit count atomic tag"
  elif [[ $option == --clock ]]; then
    choices="none cycles systick user"
  elif [[ $tool == *ct-report && $COMP_CWORD -eq 1 && $word != -* ]]; then
    choices="coverage compare tests memory tasks waits stacks profile trace html merge plan prune exempt"
  elif [[ $word == -* ]]; then
    local command=("$tool")
    [[ $tool != *ct-report || $COMP_CWORD -eq 1 ]] || command+=("${COMP_WORDS[1]}")
    choices=$("${command[@]}" --help 2>/dev/null | grep -oE '^ +--?[a-z][a-z-]*')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _ct_complete ct-cc ct-instrument ct-report ct-selfcheck ct-server

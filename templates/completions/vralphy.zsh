#compdef vralphy
# Tab completion of vralphy for zsh. In ~/.zshrc, after compinit: eval "$(vralphy completions zsh)"
_vralphy() {
  local line word about
  local -a answer described
  local typed="${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX"
  answer=("${(@f)$(VRALPHY_TYPED=$typed command vralphy __complete 2>/dev/null)}")
  compset -P 1 '--*='
  case $answer[1] in
    files) _files ;;
    folders) _files -/ ;;
    *)
      for line in "${(@)answer[2,-1]}"; do
        word=${${line%%$'\t'*}#"$IPREFIX"} about=${line#*$'\t'}
        described+=("${${word//\\/\\\\}//:/\\:}${about:+:${about//\\/\\\\}}")
      done
      _describe -V vralphy described -M 'm:{a-zA-Z}={A-Za-z}'
      ;;
  esac
}
# As a file on $fpath, this is itself the function that zsh calls.
if [[ $funcstack[1] == _vralphy ]]; then _vralphy "$@"; else compdef _vralphy vralphy; fi

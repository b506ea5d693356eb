# Tab completion of vralphy for bash. In ~/.bashrc: eval "$(vralphy completions bash)"
_vralphy() {
  local line=${COMP_LINE:0:COMP_POINT} kind word about
  local before=${line%"$2"}
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r word about; do
      # Bash replaces only what follows the = of --flag=value.
      [[ $before == *= ]] && word=${word#*=}
      if [[ ${COMP_TYPE-} == 63 && $about ]]; then
        # A second Tab lists, and inserts nothing.
        printf -v word '%-18s %s' "$word" "$about"
      elif [[ $before != *[\"\'] ]]; then
        printf -v word %q "$word"
        word=${word//\\,/,}
      elif [[ $word == *[\"\'\`\$\\!]* ]]; then
        continue
      fi
      COMPREPLY+=("$word")
    done
  } < <(VRALPHY_TYPED=$line command vralphy __complete 2>/dev/null)
  case $kind in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
  esac
  return 0
}
complete -F _vralphy vralphy

# Tab completion of vralphy for fish: vralphy completions fish > ~/.config/fish/completions/vralphy.fish
function __vralphy_complete
    set -lx VRALPHY_TYPED (commandline --cut-at-cursor --current-process | string collect)
    set -l answer (command vralphy __complete 2>/dev/null)
    set -l word (commandline --cut-at-cursor --current-token)
    set -l lead (string match --regex -- '^--[^=]+=' "$word")
    set -l path (string replace --regex -- '^--[^=]+=' '' "$word")
    switch "$answer[1]"
        case files
            printf '%s\n' "$lead"(__fish_complete_path "$path")
        case folders
            printf '%s\n' "$lead"(__fish_complete_directories "$path")
        case words
            string join \n -- $answer[2..-1]
    end
end
complete --command vralphy --erase
complete --command vralphy --no-files --keep-order --arguments '(__vralphy_complete)'

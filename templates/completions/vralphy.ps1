# Tab completion of vralphy for PowerShell. In $PROFILE: vralphy completions powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName vralphy -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)
    $length = $cursorPosition - $commandAst.Extent.StartOffset
    $env:VRALPHY_TYPED = $commandAst.Extent.Text.PadRight($length).Substring(0, $length)
    try { $kind, $lines = @(vralphy __complete 2>$null) } finally { $env:VRALPHY_TYPED = $null }
    # Given nothing, PowerShell completes paths.
    if ($kind -ne 'words') { return }
    foreach ($line in $lines) {
        $word, $about = $line -split "`t", 2
        $text = $word
        if ($word -notmatch '^[\w./=,-]+$') {
            $text = "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word) + "'"
        }
        if (-not $about) { $about = $word }
        [Management.Automation.CompletionResult]::new($text, $word, 'ParameterValue', $about)
    }
}

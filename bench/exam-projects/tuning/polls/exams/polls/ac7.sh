# Runs each step on a newly started server, with the same data. Shows the output of a failing step only.
for step in "$@" end; do
  output=$(sh "$(dirname "$0")/run.sh" ac7.mjs "$step" 2>&1) || {
    echo "$output"
    exit 1
  }
done

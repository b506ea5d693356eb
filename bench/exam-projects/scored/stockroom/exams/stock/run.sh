#!/bin/sh
# Runs one scenario against a fresh server: run.sh FILE SCENARIO [API_TOKEN]
if [ -n "$3" ]; then export API_TOKEN="$3"; else unset API_TOKEN; fi
exec vralphy serve --start 'npm start' -- node "$(dirname "$0")/$1.mjs" "$2"

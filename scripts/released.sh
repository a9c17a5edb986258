#!/usr/bin/env bash
# Has a released `sayso` write one of everything that it stores, for later releases to open.
# Usage: released.sh path/to/its/checkout path/to/its/sayso archive.zip
set -euo pipefail
root=$(realpath "$(dirname "$0")/..") release=$(realpath "$1") sayso=$(realpath "$2") archive=$(realpath "$3")
fixtures=$root/fixtures scratch=$(mktemp -d)
mkdir "$scratch/stored" && cd "$scratch/stored"
export SAYSO_DATA=data

cp "$release/assets/model.onnx" .
printf 'yes\nno\nleft\n' > "$scratch/words.csv"
"$sayso" init . --words "$scratch/words.csv" --language en --title Released
for take in yes/bb05582b no/a69b9b3e; do
  mkdir -p "$scratch/in/${take%/*}"
  ffmpeg -v error -i "$fixtures/${take%/*}.wav" "$scratch/in/${take}_nohash_0.ogg"
done
"$sayso" import "$scratch/in" --reviewed --campaign campaign.toml

"$sayso" serve --listen 127.0.0.1:8097 &
trap 'kill $! 2>/dev/null || true; rm -r "$scratch"' EXIT
api() { curl --fail --silent --retry-connrefused --retry 20 -b "$scratch/jar" -c "$scratch/jar" "127.0.0.1:8097/api/$1" "${@:2}"; }
field() { node -p "JSON.parse(require('fs').readFileSync(0)).$1"; }
api consent --json "{\"consent_version\": \"$(api campaign | field consent_version)\"}" > session.json
reviewer="Authorization: Bearer $("$sayso" token --reviewer Reviewer --json | field token)"
id=00000000-0000-0000-0000-00000000000
# Three takes of "left": heard as that, heard as another word, and waiting.
for take in 1:left:Left 2:right:right 3:up:; do
  IFS=: read -r number said heard <<< "$take"
  ffmpeg -v error -i "$fixtures/$said.wav" -af apad=whole_dur=1.5 -c:a libopus -f ogg - |
    api "clips/$id$number?word=left" -X PUT -H "X-CSRF-Token: $(field csrf < session.json)" --data-binary @-
  [ -n "$heard" ] || continue
  api "review?seat=${id}0" -X POST -H "$reviewer" > /dev/null
  api "review/$id$number?seat=${id}0" -X PUT -H "$reviewer" --json "{\"heard\": \"$heard\"}"
done
node "$root/e2e/support/released.js" http://127.0.0.1:8097/ "$release/dist"
kill $! && wait

"$sayso" status --json > status.json
"$sayso" backup backup
"$sayso" export export --format raw
mkdir "$scratch/examples" "$scratch/examples/window"
for tempo in 0.9 1.0 1.1; do
  ffmpeg -v error -i "$fixtures/window.wav" -af "atempo=$tempo" "$scratch/examples/window/$tempo.wav"
done
"$sayso" teach "$scratch/examples" --output words.json
rm -rf data/cuts
python3 -m zipfile -c "$archive" *

#!/usr/bin/env bash
# Writes Listen's sample, assets/listen-sample.mp3, from the synthesised words in fixtures/.
set -euo pipefail
cd "$(dirname "$0")/.."

# The first two catch the game's first star.
words=(left left stop up stop yes)
for word in "${words[@]}"; do
  ffmpeg -v error -i "fixtures/$word.wav" -af adelay=400,apad=whole_dur=1.5 -f s16le -
done | ffmpeg -v error -y -f s16le -ar 16000 -i - -af apad=pad_dur=0.5 -bitexact -q:a 4 assets/listen-sample.mp3

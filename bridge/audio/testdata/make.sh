#!/bin/sh
# Makes the files beside it, with sox and lame. Each but the last is a sine of 400 Hz at half of full scale.
set -eu
cd "$(dirname "$0")"
tone() { sox -D -r "$1" -n $3 synth "$2" sine 400 vol 0.5; }
tone 8000 0.05 "-c 1 -b 8 u8.wav"
tone 8000 0.05 "-c 2 -b 24 s24.wav"
tone 8000 0.05 "-c 1 -b 32 s32.wav"
tone 8000 0.05 "-c 1 -b 32 -e float f32.wav"
tone 8000 0.05 "-c 1 -b 64 -e float f64.wav"
tone 8000 0.05 "-c 1 -e ima-adpcm adpcm.wav"
tone 8000 0.05 "-c 1 -b 16 -t wav -" | cat >piped.wav
tone 44100 0.5 "-c 2 -b 16 tone.wav" && lame --quiet -V 4 --add-id3v2 --tt tone tone.wav short.mp3
tone 22050 10.5 "-c 1 -b 16 tone.wav" && lame --quiet -V 2 --resample 22.05 tone.wav long.mp3
sox -D -r 16000 -n -c 1 -b 16 tone.wav synth 2 sine 300-900 vol 0.5 && lame --quiet -V 2 tone.wav sweep.mp3
rm tone.wav

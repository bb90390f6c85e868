#!/usr/bin/env bash
# Runs each job that uses several threads, on small inputs. ThreadSanitizer fails a command in which it sees a race.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
set -x

"$HAIRLINE" simulate -o wall --photos 3x2 --pixels 800x600 --gsd 0.2mm --cracks 3 --min-width 0.3mm --later 50
"$HAIRLINE" inspect wall/photos --gsd 0.2mm -o old
"$HAIRLINE" inspect wall/photos --gsd 0.2mm -o old --units us
"$HAIRLINE" inspect wall/later/photos --gsd 0.2mm -o new
"$HAIRLINE" diff old new -o changes
"$HAIRLINE" detect wall/photos -o found --overlays --masks
"$HAIRLINE" detect wall/photos -o boxes --model improved-yolov4
"$HAIRLINE" eval wall/later
"$HAIRLINE" dataset convert wall/later -o labels --to coco

# One photo large enough to be cut into tiles, and a pan across it.
"$HAIRLINE" simulate -o large --photos 1x1 --gsd 0.2mm --cracks 3 --min-width 0.3mm
"$HAIRLINE" inspect large/photos --gsd 0.2mm -o tiled
ffmpeg -v error -loop 1 -i large/photos/wall-0001.jpg -vf 'crop=480:352:24*n:700' -frames:v 50 -c:v mpeg4 -q:v 2 pan.mp4
"$HAIRLINE" detect pan.mp4 -o tracked --overlays --masks
"$HAIRLINE" inspect pan.mp4 --gsd 0.2mm -o picked

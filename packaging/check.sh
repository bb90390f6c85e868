#!/usr/bin/env bash
# Installs Hairline outside the checkout in each way that is named (library, pip, conda), inspects one simulated wall
# through it, and requires the same files as the checkout's own program writes. 'make check-packages' runs it.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() { "$@" >log 2>&1 || { cat log; return 1; }; }

same() {
  for file in cracks.csv photos.csv survey.json; do cmp "expected/$file" "$1/$file"; done
  echo "$1: the same $(($(wc -l <"$1/cracks.csv") - 1)) cracks"
}

run_example() { # prefix, output
  cp -r "$repo/examples/inspect" "$2-source"
  quietly "$repo/.env/bin/cmake" -S "$2-source" -B "$2-build" -DCMAKE_PREFIX_PATH="$work/$1"
  quietly "$repo/.env/bin/cmake" --build "$2-build"
  quietly "$2-build/example" wall/photos "$2" 0.2mm
  same "$2"
}

run_python() { # prefix, output
  "$1/bin/python" -c "import hairline; hairline.inspect('wall/photos', '$2', gsd='0.2mm')"
  compgen -G "$1/lib/python3*/site-packages/hairline/_core.pyi" >/dev/null
  same "$2"
}

run_program() { # prefix, output
  "$1/bin/hairline" inspect wall/photos --gsd 0.2mm -o "$2" >/dev/null
  same "$2"
}

check_library() {
  quietly make -C "$repo" install PREFIX="$work/prefix"
  run_program prefix installed-program
  run_example prefix installed-example
}

check_pip() { # It installs what is committed.
  quietly "$CONDA" env create --yes --prefix "$work/pip" --file "$repo/.tools/environment-inference.yml"
  "$CONDA" run --prefix "$work/pip" python -m pip install --quiet "git+file://$repo@$(git -C "$repo" rev-parse HEAD)"
  run_python pip pip-python
}

check_conda() {
  quietly "$CONDA" create --yes --prefix "$work/conda" -c "file://$repo/out/conda" -c conda-forge hairline-train
  run_program conda conda-program
  conda/bin/hairline train --help >/dev/null
  run_python conda conda-python
  run_example conda conda-example
}

"$repo/build/bin/hairline" simulate -o wall --gsd 0.2mm --photos 2x1 --cracks 4 >/dev/null
"$repo/build/bin/hairline" inspect wall/photos --gsd 0.2mm -o expected >/dev/null
for way in "$@"; do "check_$way"; done

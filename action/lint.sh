#!/usr/bin/env bash
# Lints the sample workflow against this action.yml. actionlint reads an action's inputs and outputs only where it is local.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/.github/workflows"
cp action.yml "$work"
sed 's|uses: plumbline-dev/plumbline@.*|uses: ./|' action/workflow.yml >"$work/.github/workflows/plumbline.yml"
git init -q "$work"
# Installed once: go install asks the network each time, and a drill may not.
version=v1.7.12
tools=${XDG_CACHE_HOME:-$HOME/.cache}/plumbline-tests/actionlint-$version
[ -x "$tools/actionlint" ] || GOBIN=$tools go install "github.com/rhysd/actionlint/cmd/actionlint@$version"
cd "$work" && "$tools/actionlint"

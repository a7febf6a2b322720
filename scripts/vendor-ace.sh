#!/usr/bin/env bash
# Copies the web page's editor, unchanged, from the npm package ace-builds. Run it only to change the version.
set -euo pipefail
version=1.45.2
target="$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../gui_harness/web/static/ace"
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
tar xzf "$(npm pack --silent "ace-builds@$version")"
mkdir -p "$target"
# The style sheet's pictures are for features that the page does not use.
install -m 644 package/{LICENSE,css/ace.css,src-min-noconflict/{ace,ext-language_tools}.js} "$target"

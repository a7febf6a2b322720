#!/usr/bin/env bash
# Sets up .venv and the system packages. It prints on standard error only, and is quick when nothing is missing.
set -euo pipefail

usage() {
    cat <<'END'
Usage: scripts/install.sh [OPTION]...

  --extras LIST     optional parts, with commas between: see docs/guides/install.md
  --torch cpu|cuda  the build of torch for the extras that need it (default: cpu)
  --no-system       leave the system packages alone (or set GUI_AGENT_NO_SYSTEM=1)
  --no-weights      do not fetch the detector's weights for the yolo extra
  --tests           add the programs and tools that the tests need
  --screens         add the servers, compositors and Wine that scripts/test-screens needs
END
}

say() { echo "gui-harness: $*" >&2; }
fail() { say "$*"; exit 2; }

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
extras="" torch=cpu no_system=${GUI_AGENT_NO_SYSTEM:-} weights=1 tests="" screens=""

packages=(
    xvfb openbox dbus at-spi2-core mousepad librsvg2-common fonts-dejavu-core
    libxcb-randr0 libxcb-render0 libxcb-shm0 libxcb-xfixes0
)
test_packages=(
    chromium drawing galculator xterm thunar libreoffice-calc libreoffice-gtk3 tesseract-ocr
    tesseract-ocr-rus tesseract-ocr-ell tesseract-ocr-kor tesseract-ocr-ara
    xdotool x11-xkb-utils x11-xserver-utils python3-gi python3-pyatspi gir1.2-gtk-3.0
    gir1.2-gtk-4.0 python3-pyqt5 python3-pyqt6 qt6-qpa-plugins python3-tk
    tigervnc-standalone-server tigervnc-tools
    x11-utils xauth gnome-themes-extra fonts-liberation fonts-noto-cjk fonts-noto-color-emoji
    fonts-firacode fonts-jetbrains-mono fonts-inter fonts-roboto-unhinted fonts-open-sans fonts-crosextra-carlito fonts-cantarell
)
screen_packages=(
    xrdp openssl sway wayvnc wine wine64 binutils-mingw-w64-x86-64
    mutter xwayland pipewire wireplumber xdg-desktop-portal xdg-desktop-portal-gnome libglib2.0-bin
)

while (($#)); do
    case $1 in
    --extras=* | --torch=*) set -- "${1%%=*}" "${1#*=}" "${@:2}"; continue ;;
    --extras) (($# > 1)) || fail "--extras needs a list, such as browser,mcp."; extras+=" ${2//,/ }"; shift ;;
    --torch) [[ ${2:-} =~ ^(cpu|cuda)$ ]] || fail "--torch takes cpu or cuda."; torch=$2; shift ;;
    --no-system) no_system=1 ;;
    --no-weights) weights="" ;;
    --tests) tests=1 ;;
    --screens) screens=1 ;;
    -h | --help) usage; exit ;;
    *) usage >&2; fail "There is no option $1." ;;
    esac
    shift
done
exec >&2 </dev/null
cd "$root"

known_extras=$(sed -n '/^\[project.optional-dependencies\]/,/^\[project\.[^o]/s/^\([a-z-]*\) = .*/\1/p' pyproject.toml | xargs)
for extra in $extras; do
    [[ " $known_extras " == *" $extra "* ]] || fail "There is no extra \"$extra\". Choose from: $known_extras."
done
if [[ $tests ]]; then
    extras+=" dev browser fleet mcp record"
    packages+=("${test_packages[@]}")
    # Without it, Debian's Chromium does not start for an ordinary user who may not make namespaces.
    if grep -qsx ID=debian /etc/os-release; then packages+=(chromium-sandbox); fi
fi
if [[ ${XDG_SESSION_TYPE:-} == wayland || $screens ]]; then
    packages+=(gstreamer1.0-pipewire gstreamer1.0-tools gstreamer1.0-plugins-base)
fi
if [[ $screens ]]; then
    packages+=("${screen_packages[@]}")
    if grep -qs bookworm /etc/os-release; then packages+=(freerdp2-x11); else packages+=(freerdp3-x11); fi
fi
wants() { [[ " $extras " == *" $1 "* ]]; }
# pynput's evdev is compiled on Linux.
if wants record; then packages+=(gcc python3-dev); fi

missing_packages() {
    local present package
    present=" $(dpkg-query -W -f '${Package}=${db:Status-Status} ' "$@" 2>/dev/null || true)"
    # Ubuntu's Chromium has another name.
    if command -v chromium-browser >/dev/null; then present+="chromium=installed "; fi
    for package in "$@"; do
        [[ $present == *" $package=installed "* ]] || echo "$package"
    done
}

install_packages() {
    [[ -z $no_system && $(uname) == Linux ]] || return 0
    if ! command -v apt-get >/dev/null; then
        [[ -d $venv ]] || say "There is no apt here. Install your system's equivalents of: $*"
        return 0
    fi
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
    missing=$(missing_packages "$@" | sort -u | xargs)
    [[ $missing ]] || return 0
    say "Installing system packages: $missing"
    local fix="As root, run: apt-get install $missing. To go on without them, set GUI_AGENT_NO_SYSTEM=1."
    if ((EUID)); then
        command -v sudo >/dev/null || fail "That needs root, and there is no sudo. $fix"
        apt=(sudo "${apt[@]}")
    fi
    "${apt[@]}" update || say "Some package lists could not be updated."
    # shellcheck disable=SC2086
    "${apt[@]}" install -y --no-install-recommends $missing >/dev/null || fail "They could not be installed. $fix"
    if [[ " $missing " == *" xrdp "* && -d /run/systemd/system ]]; then
        say "Switching off the xrdp service that its package starts. The tests start their own, on loopback."
        if ((EUID)); then sudo systemctl disable --now xrdp xrdp-sesman; else systemctl disable --now xrdp xrdp-sesman; fi
    fi
}

find_python() {
    local name
    for name in ${PYTHON:-python3 python3.11 python3.12 python3.13 python3.14}; do
        if "$name" -c "import sys, $1; sys.exit(sys.version_info < (3, 11))" 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    return 1
}

create_venv() {
    local python
    find_python ensurepip >/dev/null || install_packages python3 python3-venv
    # Ubuntu 22.04's own Python is too old.
    find_python ensurepip >/dev/null || install_packages python3.11 python3.11-venv
    python=$(find_python ensurepip) || fail "Python 3.11 or later is needed, with venv. Install it, or name it in PYTHON."
    say "Creating $venv"
    "$python" -m venv --clear "$venv"
}

pip() { "$venv/bin/python" -m pip --quiet --disable-pip-version-check "$@"; }

# uv is several times as fast as pip. It reads none of pip's settings, so the index is passed on.
uv_install() {
    local index compile=--compile-bytecode
    # The tests' packages are large, and little of them is ever imported.
    if [[ $tests ]]; then compile=--no-compile-bytecode; fi
    index=${PIP_INDEX_URL:-$("$venv/bin/python" -m pip config get global.index-url 2>/dev/null || true)}
    [[ -x $venv/bin/uv ]] || pip install -c constraints.txt uv || return
    env ${index:+"UV_DEFAULT_INDEX=${UV_DEFAULT_INDEX:-$index}"} "$venv/bin/uv" pip install --quiet $compile -p "$venv" "$@"
}

# Every build of OpenCV writes the same cv2 folder, and all but the headless ones need libGL. The others stay
# on record, since PaddleOCR looks for its own by name.
keep_opencv_headless() {
    local builds=("$venv"/lib/python*/site-packages/opencv_*.dist-info)
    if ((${#builds[@]} > 1)); then
        pip install --force-reinstall --no-deps opencv-python-headless
    fi
}

# Otherwise each of the tests' workers would compile the same modules at the same time.
compile_what_tests_import() (
    unset PYTHONDONTWRITEBYTECODE
    "$venv/bin/python" -c 'from gui_harness.models.litellm_model import _litellm; _litellm()' &
    "$venv/bin/python" -c 'import ray' && "$venv/bin/python" -m pytest --collect-only -qq >/dev/null || true
    wait
)

install_project() {
    local list project
    list=$(echo "$extras" | xargs | tr ' ' ,)
    project=".${list:+[$list]}"
    say "Installing Python packages into $venv${list:+, with: $list}"
    if [[ $(uname) == Linux ]] && { wants yolo || wants easyocr || wants train || wants heavy; }; then
        if ! uv_install --torch-backend "${torch/cuda/auto}" torch torchvision; then
            say "PyTorch's own index cannot be reached. Taking the usual index's build, which may be several GB."
            pip install torch torchvision ||
                fail "torch could not be fetched. Install torch and torchvision into .venv, then repeat this."
        fi
    fi
    if ! uv_install -c constraints.txt -e "$project"; then
        # An extra, or another Python, may need other versions.
        say "The pinned versions could not be installed. Trying again with pip, and no pins."
        pip install -e "$project" || fail "The Python packages could not be installed. The cause is above."
    fi
    if wants dev && [[ $(uname) == Linux ]]; then
        # The tests of the vm and portable desktops run pyautogui. Its python3-xlib would overwrite python-xlib.
        uv_install -c constraints.txt --no-deps pyautogui || pip install --no-deps pyautogui ||
            fail "pyautogui could not be installed. The cause is above."
    fi
    keep_opencv_headless
    if [[ $tests ]]; then compile_what_tests_import; fi
}

# The stamp lists what was installed from this folder and these requirements.
stamp=$venv/gui-harness.stamp
state=$({ echo "$root"; cat pyproject.toml constraints.txt; } | cksum)
is_current() {
    local part
    [[ -x $venv/bin/python && -x $venv/bin/gui-agent ]] || return 1
    for part in base $extras; do grep -qsxF "$state $part" "$stamp" || return 1; done
}

install_packages "${packages[@]}"
if ! is_current; then
    # Two commands that start together must not both install.
    if command -v flock >/dev/null; then exec 9<pyproject.toml && flock 9; fi
    if ! is_current; then
        "$venv/bin/python" -c "import pip" 2>/dev/null || [[ -x $venv/bin/uv && -x $venv/bin/python ]] || create_venv
        install_project
        kept=$(grep -sF "$state " "$stamp" || true)
        { echo "$kept"; for part in base $extras; do echo "$state $part"; done; } >"$stamp"
    fi
fi
if wants yolo && [[ $weights ]]; then
    "$venv/bin/python" -m gui_harness.perception.yolo ||
        say "The detector's weights were not fetched. All else is ready. To try again, repeat this command."
fi

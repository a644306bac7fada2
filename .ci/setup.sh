# shellcheck shell=bash
# Functions that install missing tools on Debian or Ubuntu. Source this in the repository root.

has_command() {
    command -v "$1" >/dev/null
}

# Ubuntu's chromium is a snap, which cannot read the tests' temporary directories, or a stub for it.
has_chromium() {
    local path
    for path in $(command -v google-chrome google-chrome-stable chromium); do
        [[ $(realpath "$path") != */snap ]] && "$path" --version &>/dev/null && return
    done
    return 1
}

has_python() {
    [[ $(python3 --version 2>/dev/null) == "Python $(<.python-version)."* ]]
}

has_node() {
    has_command npx && [[ $(node --version 2>/dev/null) == "v$(<.node-version)."* ]]
}

has_apt_candidate() {
    [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]
}

run_apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@")
    if [[ $(id -u) == 0 ]]; then "${command[@]}"; else sudo "${command[@]}"; fi
}

install_system_packages() {
    local packages=()
    python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3 python3-venv ca-certificates)
    has_command git || packages+=(git)
    has_command Xvfb || packages+=(xvfb)
    if ! { kpsewhich lmodern.sty && kpsewhich booktabs.sty; } &>/dev/null; then
        packages+=(texlive-latex-recommended lmodern)
    fi
    if ((${#packages[@]} == 0)) && has_command WebKitWebDriver && has_chromium; then return; fi

    run_apt_get update # the remaining package names depend on the distribution's index
    if ! has_command WebKitWebDriver; then
        if has_apt_candidate webkitgtk-webdriver; then
            packages+=(webkitgtk-webdriver)
        else
            packages+=(webkit2gtk-driver)
        fi
    fi
    if ! has_chromium && has_apt_candidate chromium; then packages+=(chromium); fi
    run_apt_get install -y --no-install-recommends "${packages[@]}" >/dev/null
}

# Put the versions of .python-version and .node-version on the PATH. The distributions' packages
# are older, so both come from conda-forge, through conda's client library on PyPI.
install_runtimes() {
    local directory=$PWD/.build/runtimes
    PATH=$directory/conda/bin:$PATH
    if has_python && has_node; then return; fi
    rm -rf "$directory"
    hash -r
    python3 -m venv "$directory/installer"
    "$directory/installer/bin/pip" install -q py-rattler==0.30.2
    "$directory/installer/bin/python" .ci/create_conda_environment.py "$directory/conda" \
        "python=$(<.python-version)" "nodejs=$(<.node-version)"
    hash -r
}

# Where the distribution has no usable Chromium, download Playwright's build.
install_fallback_chromium() {
    if has_chromium; then return; fi
    ./run --help >/dev/null # creates .venv
    .venv/bin/playwright install --with-deps --no-shell chromium
}

#!/usr/bin/env bash
# Runs Windows Python under Wine, with this checkout's wheel installed: wine.sh -m pytest tests/windows
# Needs Debian on x86-64 and micromamba. Nothing is installed on the system, and no process is left behind.
set -euo pipefail
cd "$(dirname "$0")/../.."

checkout=$PWD
wine=$(realpath -m .tools/wine-10)
libraries=$wine/usr/lib/x86_64-linux-gnu
export WINEPREFIX=$checkout/.venv/wine
drive=$WINEPREFIX/drive_c
packages=$drive/venv/Lib/site-packages

# The Wine 8 of Debian 12 cannot load the wheels. So Debian 13's is unpacked, and pointed at that release's C library.
unpack_wine() {
  local work=$wine/apt mirror
  rm -rf "$wine"
  mkdir -p "$work/lists/partial" "$work/cache"
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sort -u | sed -n 1p)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$work/sources.list"
  touch "$work/status"
  cat >"$work/apt.conf" <<CONF
Dir::Etc::sourcelist "$work/sources.list"; Dir::Etc::sourceparts "-"; Dir::Cache "$work/cache";
Dir::State::lists "$work/lists"; Dir::State::status "$work/status";
Acquire::Languages "none"; Acquire::Retries "3"; APT::Sandbox::User "$(id -un)";
CONF
  apt-get -qq -c "$work/apt.conf" update
  (cd "$work" && apt-get -qq -c apt.conf download wine64 libwine libc6 libunwind8 libz-mingw-w64 patchelf)
  for package in "$work"/*.deb; do dpkg-deb -x "$package" "$wine"; done
  rm -r "$work"

  local loader=$libraries/ld-linux-x86-64.so.2
  for program in wine64 wineserver64; do
    "$loader" --library-path "$libraries" "$wine/usr/bin/patchelf" \
      --set-interpreter "$loader" --force-rpath --set-rpath "$libraries" "$wine/usr/lib/wine/$program"
  done
  ln -sf wineserver64 "$wine/usr/lib/wine/wineserver"
  ln -sfn . "$wine/usr/share/wine/wine"

  # Wine loads zlib only if its header has this mark, which the package's install script would have written.
  local zlib=$libraries/wine/x86_64-windows/zlib1.dll
  cp --remove-destination "$wine/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$zlib"
  printf 'Wine builtin DLL' | dd of="$zlib" bs=32 seek=2 conv=sync,notrunc status=none
  touch "$wine/.ready"
}

# Wine aborts if TMPDIR is set. It is given Microsoft's C runtime, and no Mono, Gecko, menus or debugger.
in_wine() {
  env -u TMPDIR -u DISPLAY -u PYTHONDONTWRITEBYTECODE -u PYTHONUNBUFFERED \
    HOME="$WINEPREFIX" LC_ALL=C.UTF-8 WINEDEBUG=-all WINEPATH='C:\venv\Scripts' \
    WINEDLLOVERRIDES='ucrtbase=n,b;mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d' \
    HF_HUB_CACHE='C:\models' HF_HUB_OFFLINE=1 timeout 900 "$wine/usr/lib/wine/$1" "${@:2}" </dev/null
}

# Python cannot use a file as its standard stream under Wine, so it gets pipes.
python() { in_wine wine64 "$@" > >(cat) 2>&1; }

make_prefix() {
  micromamba create -q -y -p "$drive/Python" --platform win-64 -c conda-forge --override-channels \
    python=3.12 vc14_runtime ucrt
  # Windows would take `lib` for `Lib`, and a WMI query can deadlock Wine. Python does without that module.
  rm -rf "$drive/Python/lib" "$drive/Python/bin" "$drive/Python/DLLs/_wmi.pyd"
  in_wine wine64 wineboot --init >/dev/null 2>&1
  python 'C:\Python\python.exe' -m venv --without-pip 'C:\venv'
  touch "$WINEPREFIX/.ready"
}

install_dowse() {
  .venv/bin/uv pip install -q --python .venv --python-platform x86_64-pc-windows-msvc --python-version 3.12 \
    --only-binary :all: --target "$packages" -r requirements.lock
  rm -rf "$drive/dist"
  .venv/bin/uv build -q --python .venv --wheel -o "$drive/dist"
  # Only an installer that runs on Windows makes dowse.exe.
  local pip=("$drive"/Python/Lib/ensurepip/_bundled/pip-*.whl) wheel=("$drive"/dist/*.whl)
  python 'C:\venv\Scripts\python.exe' "C:${pip[0]#"$drive"}/pip" install -q --force-reinstall --no-deps --no-index \
    --no-compile --disable-pip-version-check "C:${wheel[0]#"$drive"}"
}

# This Wine has no certificates, so the model is fetched outside it.
copy_model() {
  local model
  model=$(.venv/bin/python -c 'from dowse.vectors import files
print(files._find(files.DEFAULT_MODEL, lambda *progress: None).folder.parents[1])')
  mkdir -p "$drive/models"
  cp -rLu "$model" "$drive/models/"
}

mkdir -p .tools
exec 9>"$wine.lock"
flock 9
[ -e "$wine/.ready" ] || unpack_wine
exec 9>&-

[ -e "$WINEPREFIX/.ready" ] || rm -rf "$WINEPREFIX"
mkdir -p "$drive"
trap 'in_wine wineserver -k || true; in_wine wineserver -w' EXIT
in_wine wineserver -p >/dev/null 2>&1
[ -e "$WINEPREFIX/.ready" ] || make_prefix
# Wine's own services start with the first program, and would hold its pipes open.
in_wine wine64 cmd /c exit >/dev/null 2>&1
install_dowse
copy_model
python 'C:\venv\Scripts\python.exe' "$@"

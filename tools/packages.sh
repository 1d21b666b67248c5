# The packages that widen is built and checked with, and how scripts install them. Source it from the project's root.

# Arrow is the newest that was to be had with the headers of Google's library, which commits to GCS need.
arrow_version=23.0.1
# What the demo's command needs. Google's library is named so that both lists give one build of Arrow.
small_conda_packages=(
  "gxx_linux-$(uname -m | sed s/x86_//)=14" cmake=4 ninja simdjson=4.6.11 xsimd=14.2.0 fast_float=8.1.0 cli11=2.7.2
  isa-l=2.32 zlib=1.3 zstd=1.5 libarchive=3 libabseil croaring=4 libsqlite {libarrow,libparquet}=$arrow_version libgoogle-cloud-storage=3.3.0
)
conda_packages=(
  "${small_conda_packages[@]}" libduckdb=1.5.1 icu openssl xxhash libgoogle-cloud-storage-devel=3.3.0
  python=3.11 ruff=0.16.9 mypy=2.3.0 doctest=2.5.2 benchmark=1.9.5 expat=2.8
  pyarrow=$arrow_version deltalake=1.5.0 polars=1.44.2 python-duckdb=1.5.1 fastavro cramjam zstandard jsonschema
  minio-server postgresql=17 nanobind=2.12.0 scikit-build-core=1.1.1 pip auditwheel=6.6.0 patchelf
)
# Without conda, Arrow is Apache's own build in pyarrow, and the readers that the tests compare with come from PyPI too.
small_pip_packages=(pyarrow==$arrow_version)
pip_packages=("${small_pip_packages[@]}" deltalake==1.5.0 polars==1.44.2 duckdb==1.5.1 pytz fastavro cramjam zstandard
  backports.zstd jsonschema)
peer_packages=(python=3.11 pyspark=4.1.2 openjdk=17 pip matplotlib-base qsv=14)
# From PyPI, which has newer ones than conda-forge. chdb is ClickHouse, from its makers.
peer_wheels=(pyarrow==27.0.0 duckdb==2.0.1 polars{,-runtime-32}==2.2.0 chdb==4.6.0 chdb-core==26.11.1 fastexcel==0.22.0)
# The newest readers of Delta tables, from PyPI. DuckDB is the newest whose Delta extension is a package there; DuckDB
# checks its makers' signature when it loads the extension.
delta_version=4.4.1
judge_packages=(
  pyspark==4.2.0 "delta-spark==$delta_version" deltalake==1.6.6 polars==2.1.0 pyarrow==26.0.1 duckdb==1.5.5
  duckdb-extension-delta==1.5.5 pandas openpyxl python-calamine fastavro
)
judge_jars=(
  "io.delta:"{delta-spark_4.2_2.13,delta-storage,delta-kernel-{api,defaults,unitycatalog}}":$delta_version"
  io.unitycatalog:unitycatalog-{client,hadoop}:0.6.0 org.apache.spark:spark-avro_2.13:4.2.0
)
# What stands in for Azure, SQS and GCS in the tests. Azurite needs a newer Node.js than Debian has.
emulator_packages=(nodejs=24)
azurite=azurite@3.37.0
moto_packages=("moto[s3,sns,sqs]==5.2.7" flask flask-cors)
fake_gcs=github.com/fsouza/fake-gcs-server@v1.56.1
# The compilers for other systems. Debian's Emscripten has a standard library from before C++20.
emscripten_packages=(emscripten=4.0.9)
zig_packages=(ziglang==0.17.1)
small_debian_packages=(
  g++ cmake ninja-build python3 python3-venv tzdata libsimdjson-dev libxsimd-dev libfast-float-dev libcli11-dev
  libisal-dev libzstd-dev libabsl-dev libroaring-dev libsqlite3-dev libarchive-dev
)
debian_packages=("${small_debian_packages[@]}" doctest-dev libbenchmark-dev libexpat1-dev libavro-dev libsnappy-dev
  libicu-dev libssl-dev libxxhash-dev)

# Builds in different folders then share what they have compiled.
export CCACHE_BASEDIR=$PWD

conda_client() {
  type -P micromamba mamba conda | head -n 1 || true
}

# has_all FOLDER PACKAGE...: whether the environment was made with at least these.
has_all() {
  local package made=" $(cat "$1/.packages" 2> /dev/null) "
  for package in "${@:2}"; do [[ $made = *" $package "* ]] || return 1; done
}

# link_to_cache LINK WORD...: points the link at the environment for these words, and prints its folder. Environments lie
# outside the checkout, so that all checkouts share them and a clean one has nothing to install.
link_to_cache() {
  local folder=${WIDEN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/widen}/$(basename "$1" | tr -d .)-$(echo "${*:2}" | cksum | cut -d ' ' -f 1)
  mkdir -p "$(dirname "$folder")"
  [ "$(readlink "$1")" = "$folder" ] || { rm -rf "$1" && ln -s "$folder" "$1"; }
  echo "$folder"
}

# conda_environment LINK PACKAGE...: makes the environment, unless the link leads to one that has them all. The client
# keeps what it has downloaded, so a longer list fetches only the rest.
conda_environment() {
  ! has_all "$@" || return 0
  local folder=$(link_to_cache "$@")
  shift
  ! has_all "$folder" "$@" || return 0
  if [ -z "$(conda_client)" ]; then
    echo "This needs micromamba, mamba or conda on the PATH." >&2
    return 1
  fi
  echo "Installing from conda-forge into $folder" >&2
  rm -rf "$folder"
  "$(conda_client)" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
  echo "$*" > "$folder/.packages"
}

# pip_environment LINK PACKAGE...: does the same for a virtual environment.
pip_environment() {
  ! has_all "$@" || return 0
  local folder=$(link_to_cache "$@")
  shift
  ! has_all "$folder" "$@" || return 0
  echo "Installing from PyPI into $folder" >&2
  python3 -m venv "$folder"
  "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@" >&2
  echo "$*" > "$folder/.packages"
}

# Lets pip build with the compiler and the libraries of .env/.
use_conda_tools() {
  export CMAKE_PREFIX_PATH=$(realpath .env)
  export PATH=$CMAKE_PREFIX_PATH/bin:$PATH CXX=$CMAKE_PREFIX_PATH/bin/$(uname -m)-conda-linux-gnu-g++
}

# install_wheel ROOT PYTHON: gives that Python the wheel that tools/wheel has left for it, if that is new.
install_wheel() {
  local wheel mark=$(dirname "$2")/.widen-wheel
  for wheel in "$1"/build-python/widen-*-"$("$2" -c 'import sys; print("abi3" if sys.version_info >= (3, 12) else "cp311")')"-*.whl; do
    [ -f "$wheel" ] && [ "$wheel" -nt "$mark" ] || continue
    "$2" -m pip install -q --no-index --force-reinstall --root-user-action=ignore --disable-pip-version-check "$wheel" >&2
    touch "$mark"
  done
}

# debian_install PACKAGE...: installs those that are missing when run as root, and otherwise prints the line.
debian_install() {
  if ! type -P dpkg-query > /dev/null; then
    echo "Going on without a package manager. On Debian the packages are: $*" >&2
    return 0
  fi
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" != 0 ]; then
    echo "Run this first: sudo apt-get install ${missing[*]}" >&2
    return 1
  fi
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

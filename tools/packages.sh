# The packages that widen is built and checked with, and how scripts install them. Source it from the project's root.

# Arrow is the newest that was to be had with the headers of Google's library, which commits to GCS need.
conda_packages=(
  "gxx_linux-$(uname -m | sed s/x86_//)=14" cmake=4 ninja python=3.11 ruff=0.16.9 mypy=2.3.0
  simdjson=4.6.11 xsimd=14.2.0 fast_float=8.1.0 doctest=2.5.2 benchmark=1.9.5 cli11=2.7.2
  expat=2.8 zlib=1.3 zstd=1.5 libarchive=3 libabseil libsqlite libarrow=23.0.1 libparquet=23.0.1 libduckdb=1.5.1
  pyarrow=23.0.1 deltalake=1.5.0 polars=1.44.2 fastavro cramjam zstandard minio-server
  python-duckdb=1.5.1 nanobind=2.12.0 scikit-build-core=1.1.1 pip jsonschema postgresql=17 libgoogle-cloud-storage-devel=3.3.0
)
peer_packages=(python=3.11 pyspark=4.1.2 openjdk=17 pip matplotlib-base)
# From PyPI, which has newer ones than conda-forge. chdb is ClickHouse, from its makers.
peer_wheels=(pyarrow==27.0.0 duckdb==2.0.1 polars{,-runtime-32}==2.2.0 chdb==4.6.0 chdb-core==26.11.1)
# The newest readers of Delta tables, from PyPI. DuckDB is the newest whose Delta extension is a package there; DuckDB
# checks its makers' signature when it loads the extension.
delta_version=4.4.1
judge_packages=(
  pyspark==4.2.0 "delta-spark==$delta_version" deltalake==1.6.6 polars==2.1.0 pyarrow==26.0.1 duckdb==1.5.5
  duckdb-extension-delta==1.5.5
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
debian_packages=(
  g++ cmake ninja-build python3 tzdata libsimdjson-dev libxsimd-dev libfast-float-dev doctest-dev libbenchmark-dev
  libcli11-dev libexpat1-dev zlib1g-dev libzstd-dev libabsl-dev libsqlite3-dev libavro-dev libarchive-dev
)

conda_client() {
  type -P micromamba mamba conda | head -n 1 || true
}

# conda_environment FOLDER PACKAGE...: makes the environment, unless it was made from this very list.
conda_environment() {
  local folder=$PWD/$1
  shift
  [ "$(cat "$folder/.packages" 2> /dev/null)" != "$*" ] || return 0
  if [ -z "$(conda_client)" ]; then
    echo "This needs micromamba, mamba or conda on the PATH." >&2
    return 1
  fi
  echo "Installing from conda-forge into $folder" >&2
  rm -rf "$folder"
  "$(conda_client)" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
  echo "$*" > "$folder/.packages"
}

# Lets pip build with the compiler and the libraries of .env/.
use_conda_tools() {
  PATH=$PWD/.env/bin:$PATH
  export CMAKE_PREFIX_PATH=$PWD/.env CXX=$PWD/.env/bin/$(uname -m)-conda-linux-gnu-g++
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

#!/usr/bin/env bash
# Installs the original configurators that the benchmarks compare with.
# Needs micromamba, python3 and, to run SMAC2 and ParamILS, Java.
#
#   benchmarks/peers/install.sh FOLDER && export TUNERY_PEERS=FOLDER
set -euo pipefail

folder=$(realpath -m "${1:?give the folder to install into}")
mkdir -p "$folder"

[ -x "$folder/r/bin/Rscript" ] || micromamba create -y -q -p "$folder/r" -c conda-forge r-irace r-ranger

python3 -m venv "$folder/py"
"$folder/py/bin/pip" install -q smac optuna
# Sparkle is wanted only for the SMAC2 and ParamILS jars that it ships.
"$folder/py/bin/pip" install -q --no-deps --upgrade --target "$folder/sparkle" SparkleAI

echo "export TUNERY_PEERS=$folder"

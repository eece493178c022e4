"""Rendering the chart."""

import json
import subprocess
from pathlib import Path
from typing import Any

import yaml

from tunery.local_cluster.programs import install

CHART = Path(__file__).resolve().parents[1] / "charts/tunery"
HELM = "kubernetes-helm 4.*"

Manifest = dict[str, Any]


class RefusedValuesError(Exception):
    """With what Helm said."""


def render(values: Manifest, release: str = "tunery", namespace: str = "tunery") -> list[Manifest]:
    command = [str(install(HELM) / "helm"), "template", release, str(CHART), "-n", namespace, "-f", "-"]
    done = subprocess.run(command, input=json.dumps(values), capture_output=True, text=True)
    if done.returncode:
        raise RefusedValuesError(done.stderr)
    return parse(done.stdout)


def parse(text: str) -> list[Manifest]:
    return list(filter(None, yaml.load_all(text, yaml.CSafeLoader)))


def by_identity(manifests: list[Manifest]) -> dict[tuple[str, str], Manifest]:
    return {(manifest["kind"], manifest["metadata"]["name"]): manifest for manifest in manifests}


def is_hook(manifest: Manifest) -> bool:
    return "helm.sh/hook" in manifest["metadata"].get("annotations", {})


def as_json(document: Any) -> str:
    return json.dumps(document, indent=2) + "\n"

"""The Kustomize folders: each is the chart under its values.yaml, as a difference from its parent."""

from pathlib import Path

import yaml

from deploy.chart import Manifest, by_identity, is_hook, render

ROOT = Path(__file__).parent / "k8s"
PARENTS = {
    "base": None,
    "overlays/external-servers": "base",
    "overlays/monitoring": "base",
    "overlays/autoscaling": "overlays/monitoring",
}
_HEADER = "# Generated from the chart and values.yaml by `make manifests`.\n"


def manifests(folder: str | None) -> dict[tuple[str, str], Manifest]:
    if folder is None:
        return {}
    rendered = render(yaml.safe_load((ROOT / folder / "values.yaml").read_text()))
    return by_identity([manifest for manifest in rendered if not is_hook(manifest)])


def files() -> dict[Path, str]:
    written = {}
    for folder, parent in PARENTS.items():
        before, after = manifests(parent), manifests(folder)
        added = [manifest for identity, manifest in after.items() if identity not in before]
        patches = [
            _patch(old, after.get(identity)) for identity, old in before.items() if old != after.get(identity)
        ]
        kustomization: Manifest = {
            "apiVersion": "kustomize.config.k8s.io/v1beta1",
            "kind": "Kustomization",
            "resources": [f"../../{parent}"] if parent else [],
        }
        if added:
            kustomization["resources"].append("resources.yaml")
            written[ROOT / folder / "resources.yaml"] = _HEADER + _dump(*added)
        if patches:
            kustomization["patches"] = patches
        written[ROOT / folder / "kustomization.yaml"] = _HEADER + _dump(kustomization)
    return written


def _patch(old: Manifest, new: Manifest | None) -> Manifest:
    target = {"kind": old["kind"], "name": old["metadata"]["name"]}
    if new is None:
        deletion = {"$patch": "delete", "apiVersion": old["apiVersion"], "kind": old["kind"]}
        return {"target": target, "patch": _dump(deletion | {"metadata": {"name": target["name"]}})}
    return {"target": target, "patch": _dump(_operations(old, new, ""))}


def _operations(old: object, new: object, path: str) -> list[Manifest]:
    """A JSON patch."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [] if old == new else [{"op": "replace", "path": path, "value": new}]
    operations: list[Manifest] = []
    for key in old | new:
        below = f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}"
        if key not in new:
            operations.append({"op": "remove", "path": below})
        elif key not in old:
            operations.append({"op": "add", "path": below, "value": new[key]})
        else:
            operations += _operations(old[key], new[key], below)
    return operations


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _dump(*documents: object) -> str:
    return yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, width=2**20)

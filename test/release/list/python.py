"""Prints the Python package's public names with their signatures.

It reads the source and imports nothing, so it needs neither PyTorch nor PettingZoo.
"""

import ast
from pathlib import Path

PACKAGE = Path("bridge/python/pacman_gym")
MODULES = {path.stem: ast.parse(path.read_text(encoding="utf-8")) for path in sorted(PACKAGE.glob("*.py"))}
PRIVATE_CLASSES = {
    node.name: node
    for name, module in MODULES.items()
    for node in module.body
    if name.startswith("_") and isinstance(node, ast.ClassDef)
}


def is_public(name):
    return not name.startswith("_") or name in ("__init__", "__version__")


def signature(function):
    decorators = "".join(f"@{ast.unparse(decorator)} " for decorator in function.decorator_list)
    result = f" -> {ast.unparse(function.returns)}" if function.returns else ""
    return f"{decorators}def {function.name}({ast.unparse(function.args)}){result}"


def targets_of(node):
    if isinstance(node, ast.AnnAssign):
        return [node.target]
    return node.targets if isinstance(node, ast.Assign) else []


def members_of(definition):
    """By name. Those of a private base class count as its own."""
    members = {}
    for base in definition.bases:
        if ast.unparse(base) in PRIVATE_CLASSES:
            members |= members_of(PRIVATE_CLASSES[ast.unparse(base)])
    for node in ast.walk(definition):
        for target in targets_of(node):
            name = ast.unparse(target)
            if (name.startswith("self.") and isinstance(target, ast.Attribute)) or node in definition.body:
                name = name.removeprefix("self.")
                annotation = f": {ast.unparse(node.annotation)}" if isinstance(node, ast.AnnAssign) else ""
                members[name] = max(members.get(name, ""), name + annotation)
    members |= {node.name: signature(node) for node in definition.body if isinstance(node, ast.FunctionDef)}
    return {name: line for name, line in members.items() if is_public(name)}


def describe(module):
    values = {ast.unparse(target): node.value for node in module.body for target in targets_of(node)}
    exported = ast.literal_eval(values["__all__"]) if "__all__" in values else None
    if exported is not None:
        yield f"__all__ = {sorted(exported)}"
        yield from (f"{name} = {ast.unparse(value)}" for name, value in values.items() if name in exported)
    for node in module.body:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) or not is_public(node.name):
            continue
        if isinstance(node, ast.FunctionDef):
            yield signature(node)
            continue
        bases = [ast.unparse(base) for base in node.bases if ast.unparse(base) not in PRIVATE_CLASSES]
        yield f"class {node.name}({', '.join(bases)})"
        yield from (f"    {line}" for _, line in sorted(members_of(node).items()))


for name, module in MODULES.items():
    if is_public(name):
        title = "pacman_gym" if name == "__init__" else f"pacman_gym.{name}"
        print("\n  ".join([title, *describe(module)]), end="\n\n")

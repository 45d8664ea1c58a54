"""Time the marking of a class's submissions."""

import ast
import json
from pathlib import Path

LAB = Path(__file__).parent.parent / "chapters" / "10-lab.ipynb"


def solutions() -> dict[str, str]:
    """Return the source of each of the lab's solutions, under its task's name."""
    cells = json.loads(LAB.read_text("utf-8"))["cells"]
    code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return {
        node.name.removesuffix("_solution"): ast.unparse(node).replace("_solution", "")
        for node in ast.parse("\n".join(code)).body
        if isinstance(node, ast.FunctionDef) and node.name.endswith("_solution")
    }

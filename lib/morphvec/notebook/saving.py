"""An extension of Jupyter's server that saves our boxes as a note. `commands/lab.json` turns it on.

A widget dies with its kernel, so a notebook that is saved with one reopens with an error in its
place. Other widgets than ours are left alone.
"""

from typing import Any

STILL = "*This is one example. To get a box for your own, run the notebook in JupyterLab.*"
WIDGET = "application/vnd.jupyter.widget-view+json"


def drop_boxes(model: dict[str, Any], **_: Any) -> None:
    """Of each box in a notebook that is about to be saved, keep only the note."""
    if model.get("type") != "notebook":
        return
    for cell in (model.get("content") or {}).get("cells", ()):
        for output in cell.get("outputs", ()):
            if "".join(output.get("data", {}).get("text/markdown", "")) == STILL:
                output["data"].pop(WIDGET, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(drop_boxes)

"""Boxes to type in, above a picture that follows them.

The picture is an ordinary output and no part of the widget, so a saved notebook keeps it.
"""

from collections.abc import Callable, Mapping
from html import escape

import ipywidgets
from IPython.display import DisplayHandle, Image, display
from matplotlib.axes import Axes

from morphvec.errors import MorphvecError
from morphvec.notebook import plots
from morphvec.notebook.saving import STILL

LONGEST = 500  # characters in a box
_PROMPT = "Type, and press Enter. If nothing happens, choose <i>Run, Run All Cells</i> first."


class Explorer:
    """Calls `draw` with the boxes' texts whenever the reader presses Enter."""

    def __init__(self, draw: Callable[..., Axes], fields: Mapping[str, str]) -> None:
        self.draw = draw
        wide = {"width": f"{90 // len(fields)}%"}
        self.boxes = {
            name: ipywidgets.Text(text, description=name, continuous_update=False, layout=wide)
            for name, text in fields.items()
        }
        for box in self.boxes.values():
            box.observe(self._update, "value")
        self.message = ipywidgets.HTML(_PROMPT)
        self.picture = DisplayHandle()

    def _update(self, _: object) -> None:
        self.message.value = "Working…"
        texts = {name: box.value.strip() for name, box in self.boxes.items()}
        try:
            if not all(0 < len(text) <= LONGEST for text in texts.values()):
                raise MorphvecError(f"Type 1 to {LONGEST} characters.")
            self.picture.update(plots.render(self.draw(**texts)))
            self.message.value = _PROMPT
        except Exception as error:  # a widget would hide it, and go on saying "Working…"
            self.picture.update({"text/plain": ""}, raw=True)
            self.message.value = f"<b>{escape(str(error))}</b>"

    def show(self, first: Image | MorphvecError) -> None:
        """Display the boxes, or a note for a reader who has no kernel, and then `first`."""
        whole = ipywidgets.VBox([ipywidgets.HBox([*self.boxes.values()]), self.message])
        note = {"text/markdown": STILL, "text/plain": STILL.strip("*")}
        display(whole._repr_mimebundle_() | note, raw=True)
        if isinstance(first, Image):
            self.picture.display(first)
        else:
            self.picture.display({"text/plain": str(first)}, raw=True)

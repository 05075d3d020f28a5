"""Boxes to type in, above a picture that follows them."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from html import escape

import ipywidgets
from IPython.display import Image, display
from matplotlib.axes import Axes

from morphvec.errors import MorphvecError
from morphvec.notebook import plots

LONGEST = 500  # characters in a box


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
        self.message, self.picture = ipywidgets.HTML(), ipywidgets.Image(layout={"width": "90%"})

    def _put(self, result: Image | MorphvecError) -> None:
        failed = isinstance(result, MorphvecError)
        self.message.value = f"<b>{escape(str(result))}</b>" if failed else "Type, and press Enter."
        self.picture.layout.display = "none" if failed else "block"
        self.picture.value = getattr(result, "data", b"")

    def _update(self, _: object) -> None:
        self.message.value = "Working…"
        texts = {name: box.value.strip() for name, box in self.boxes.items()}
        try:
            if not all(0 < len(text) <= LONGEST for text in texts.values()):
                raise MorphvecError(f"Type 1 to {LONGEST} characters.")
            self._put(plots.render(self.draw(**texts)))
        except MorphvecError as error:
            self._put(error)

    def show(self, first: Image | MorphvecError) -> None:
        """Display the widget, with `first` in the same output for a reader who has no kernel."""
        self._put(first)
        whole = ipywidgets.VBox(
            [ipywidgets.HBox([*self.boxes.values()]), self.message, self.picture]
        )
        still = {"text/plain": str(getattr(first, "alt", first))}
        if isinstance(first, Image):
            still["image/png"] = b64encode(first.data).decode()
        display(whole._repr_mimebundle_() | still, raw=True)

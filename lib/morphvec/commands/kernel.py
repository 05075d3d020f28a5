"""Executing one notebook with papermill, and tidying it for readers."""

import logging
import os
import re
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from ipykernel.kernelspec import get_kernel_dict
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from papermill.exceptions import PapermillExecutionError

from morphvec.cache import replacing
from morphvec.errors import MorphvecError
from morphvec.notebook.saving import WIDGET

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_KEPT = ["tags", "jupyter"]  # the second says whether a cell is folded
_PROGRESS_BAR = re.compile(r"\r[^\r\n]*|\n?\x1b\[A")


def tidy(notebook: nbformat.NotebookNode) -> None:
    """Remove timings, paths, live widgets and the remains of progress bars. Warnings stay."""
    notebook.metadata = METADATA
    for cell in notebook.cells:
        cell.metadata = {name: cell.metadata[name] for name in _KEPT if cell.metadata.get(name)}
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET, None)  # a note for the reader stays
                if output.get("name") == "stderr":
                    output.text = _PROGRESS_BAR.sub("", output.text).strip()
            cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr" or out.text]


@dataclass(eq=False)
class Job:
    """A notebook to execute, with the variables that its kernel gets."""

    label: str
    source: Path
    target: Path
    parameters: Mapping[str, Any]
    variables: dict[str, str]
    _kernels: list[AsyncKernelManager] = field(default_factory=list)

    def _manager(self, sockets: str) -> type[AsyncKernelManager]:
        """A kernel in this interpreter, whatever other `python3` kernel the user has installed."""
        job = self
        own = get_kernel_dict(["--log-level=CRITICAL"])

        class Manager(AsyncKernelManager):
            kernel_spec = KernelSpec(**own, env=job.variables)

            def __init__(self, **options: Any) -> None:
                # Private sockets, and not ports that other users of the machine could listen to.
                super().__init__(transport="ipc", ip=sockets, **options)
                job._kernels.append(self)

        return Manager

    def run(self) -> None:
        """Execute the notebook, and write it to `target` if it ran to its end."""
        logging.getLogger("papermill").setLevel(logging.CRITICAL)
        try:
            with TemporaryDirectory() as scratch:
                notebook = papermill.execute_notebook(
                    self.source,
                    None,
                    dict(self.parameters),
                    kernel_name="python3",
                    language="python",
                    kernel_manager_class=self._manager(f"{scratch}/kernel"),
                    start_timeout=300,
                    progress_bar=False,
                    log_output=True,
                    stderr_file=sys.stderr,
                    request_save_on_cell_execute=False,
                )
        except PapermillExecutionError as error:
            kind = "" if error.ename == MorphvecError.__name__ else f"{error.ename}: "
            cause = " ".join(error.evalue.split())
            raise MorphvecError(f"{self.label} failed. {kind}{cause}") from error
        except DeadKernelError as error:
            cause = "Its kernel died, most likely for lack of memory."
            raise MorphvecError(f"{self.label} failed. {cause}") from error
        finally:
            self.stop()
        tidy(notebook)
        with replacing(self.target) as draft:
            nbformat.write(notebook, draft)

    def stop(self) -> None:
        """End the kernel, and the workers that it has started."""
        for kernel in self._kernels:
            if group := getattr(kernel.provisioner, "pgid", None):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(group, signal.SIGTERM)

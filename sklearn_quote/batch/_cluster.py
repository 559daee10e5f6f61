"""Sharing batches among the workers of a Dask cluster."""

import secrets
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from sklearn_quote._core.messages import first_line, tell
from sklearn_quote.batch._extraction import Extraction, Prediction
from sklearn_quote.batch._workers import Runner, run_in_order


@contextmanager
def dask_cluster(extraction: Extraction, address: str) -> Iterator[Runner]:
    """Yield a function like `extraction.run` that uses the Dask scheduler at `address`."""
    try:
        from distributed import Client, KilledWorker, WorkerPlugin
        from distributed.comm import CommClosedError
    except ImportError:
        raise ValueError("--scheduler needs Dask: pip install 'sklearn-quote[dask]'") from None

    # The scheduler gives a plugin to each worker once, also to those that join or restart.
    # Scattered data would be lost with the workers that held it.
    class ModelsPlugin(WorkerPlugin):
        def __init__(self, extraction: Extraction) -> None:
            self.extraction = extraction

    extraction.load_models()
    name = f"sklearn-quote-{secrets.token_hex(8)}"
    try:
        client = Client(address, set_as_default=False)
    except OSError as error:
        raise OSError(f"no scheduler answers at {address}: {first_line(error)}") from None
    with client:

        def submit(texts: list[str]) -> Any:
            # The texts go in a partial, or Dask would search them for the names of tasks.
            return client.submit(partial(_predict, name, texts), pure=False)

        def count_threads() -> int:
            return max(1, sum(client.nthreads().values()))

        if not client.nthreads():
            tell(f"Waiting for a worker to join {address}")
        try:
            client.register_plugin(ModelsPlugin(extraction), name=name)
            yield partial(run_in_order, extraction, submit, count_threads)
        except ImportError as error:
            raise ValueError(f"{error}; install sklearn-quote throughout the cluster") from None
        except KilledWorker:
            raise OSError("several workers died on one batch; they may need more memory") from None
        except Exception as error:  # Dask raises several types, some of them bare, once it is gone
            is_own = isinstance(error, ValueError) or getattr(error, "filename", None)
            is_lost = (
                isinstance(error, CancelledError | CommClosedError) or client.status != "running"
            )
            if is_lost and not is_own:
                raise OSError(
                    f"the scheduler at {address} was lost, or cancelled the work"
                ) from None
            raise
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.unregister_worker_plugin(name)


def _predict(plugin_name: str, texts: list[str]) -> list[Prediction]:
    from distributed import get_worker

    plugin: Any = get_worker().plugins[plugin_name]
    return plugin.extraction.predict(texts)

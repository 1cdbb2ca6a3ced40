"""Scan a grid of seismometers on a Dask cluster. Run `pycc build` here first.

Nothing is compiled on the workers: the gufunc is sent by name, and each imports `fast_onsets`.
"""

from typing import Any

import dask.array as da
import fast_onsets
import numpy as np
from distributed import Client, LocalCluster

SIDE, SAMPLES = 32, 4000
SOURCE = (11, 20)


def recordings() -> Any:
    """Noise, and a tremor that reaches each station later the further it is from the source."""
    rows, columns = np.ogrid[:SIDE, :SIDE]
    arrival = 1000 + 60 * np.hypot(rows - SOURCE[0], columns - SOURCE[1])
    since = np.arange(SAMPLES) - da.from_array(arrival, chunks=(16, 8))[..., None]
    noise = da.random.default_rng(1).normal(size=since.shape, chunks=since.chunks)
    return noise + 12 * (since >= 0) * np.exp(-abs(since) / 200) * np.cos(since / 3)


def main() -> None:
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    with cluster, Client(cluster) as client:
        traces = recordings()
        layout = fast_onsets.onset.signature
        found = da.apply_gufunc(
            fast_onsets.onset, layout, traces, 10, 400, output_dtypes=["i8", "f8"]
        )
        times, strengths = client.compute(found, sync=True)
        print(f"{traces.npartitions} chunks on {len(client.nthreads())} workers")
    row, column = np.unravel_index(times.argmin(), times.shape)
    print(f"{np.count_nonzero(strengths > 8)} of {times.size} stations felt a tremor")
    print(f"It reached the one at ({row}, {column}) first")


if __name__ == "__main__":
    main()

"""Draw speed.svg from the table of kernels in README.md."""

import re
from pathlib import Path

from matplotlib import pyplot

HERE = Path(__file__).parent
COLOURS = {"loops": "#2a6fb0", "arrays": "#d9822b", "containers": "#4b9b62"}
ROW = re.compile(rf"^\| (\w+) \| ({'|'.join(COLOURS)}) \|.* ([\d.]+) \|$", re.MULTILINE)


def main() -> None:
    rows = ROW.findall((HERE / "README.md").read_text())
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "pycc", "font.size": 9})
    figure, axes = pyplot.subplots(figsize=(7, 0.2 * len(rows) + 1), layout="constrained")
    for style, colour in COLOURS.items():
        own = sorted(((float(gain), name) for name, it, gain in rows if it == style), reverse=True)
        gains, names = zip(*own, strict=True)
        bars = axes.barh(names, [gain - 1 for gain in gains], left=1, color=colour, label=style)
        axes.bar_label(bars, [f"{gain:.2f}" for gain in gains], padding=3)
    axes.set_xscale("log")
    axes.set_xticks([0.5, 1, 2, 4, 8, 16], ["0.5", "1", "2", "4", "8", "16"])
    axes.minorticks_off()
    axes.margins(x=0.1, y=0.01)
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("how many times as fast pycc is as the best of NumPy, Numba and Pythran")
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(HERE / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()

"""The peer: the script that one would write with numpy and matplotlib for the classic figure."""

import numpy as np

KINDS = ("poly", "fourier", "fourier-q")


def dense_features(x, y, kind, order):
    every = [(i, j) for i in range(order + 1) for j in range(order + 1)]
    pairs = every if kind.endswith("-q") else [(i, j) for i, j in every if i + j <= order]
    if kind == "poly":
        return np.column_stack([x**i * y**j for i, j in pairs])
    return np.column_stack([np.cos(np.pi * (i * x + j * y)) for i, j in pairs])


def dense_fit(x, y, z, kind, order):
    features = dense_features(x.ravel(), y.ravel(), kind, order)
    return (features @ np.linalg.lstsq(features, z.ravel())[0]).reshape(z.shape)


class Script:
    def __init__(self):
        import matplotlib

        matplotlib.use("QtAgg")
        from matplotlib import pyplot

        self.figure = pyplot.figure(figsize=(11.3, 4.8))
        self.surfaces = [self.figure.add_subplot(2, 4, i, projection="3d") for i in range(1, 5)]
        self.maps = [self.figure.add_subplot(2, 4, i) for i in range(5, 9)]
        self.figure.show()

    def draw(self, frequency=2.0, orders=(4, 4, 4)):
        """Refits, redraws the eight panels, and returns the three MSEs."""
        x, y = np.meshgrid(*[np.linspace(0, 1, 100)] * 2, indexing="ij")
        z = np.sin(frequency * np.pi * x) * np.cos(2 * np.pi * y)
        fits = [dense_fit(x, y, z, *model) for model in zip(KINDS, orders, strict=True)]
        for values, surface, heatmap in zip([z, *fits], self.surfaces, self.maps, strict=True):
            surface.clear()
            heatmap.clear()
            surface.plot_surface(x, y, values, cmap="viridis", vmin=-1, vmax=1)
            heatmap.imshow(values.T, origin="lower", extent=(0, 1, 0, 1), vmin=-1, vmax=1)
        self.figure.canvas.draw_idle()
        self.figure.canvas.flush_events()
        return [np.mean((z - fit) ** 2) for fit in fits]


if __name__ == "__main__":
    print(*Script().draw(), flush=True)

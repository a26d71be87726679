"""Sarsa(λ) as a student writes it: one step at a time, on gymnasium's mountain car."""

import numpy as np


def sarsa(features, alpha, starts, trace_decay=0.9, replacing=False):
    """Return the length of an episode from each start, and the weights at the end."""
    import gymnasium

    env = gymnasium.make("MountainCar-v0", max_episode_steps=5000)
    w = np.zeros((3, len(features(np.zeros(2)))))
    lengths = []
    for start in starts:
        env.reset(options={"low": start, "high": start})
        # Its observations are rounded to float32, and its state is not.
        phi = features(env.unwrapped.state)
        action = int(np.argmax(w @ phi))
        z = np.zeros_like(w)
        steps, arrived, cut_off = 0, False, False
        while not (arrived or cut_off):
            _, reward, arrived, cut_off, _ = env.step(action)
            next_phi = features(env.unwrapped.state)
            q = w @ next_phi
            next_action = int(np.argmax(q))
            delta = reward + (0 if arrived else q[next_action]) - w[action] @ phi
            z[action] = np.maximum(z[action], phi) if replacing else z[action] + phi
            w += alpha * delta * z
            z *= trace_decay
            phi, action, steps = next_phi, next_action, steps + 1
        lengths.append(steps)
    return lengths, w


def unit(state):
    return np.array([(state[0] + 1.2) / 1.7, (state[1] + 0.07) / 0.14])


def fourier(order):
    """Return the features of fourier-q, and each one's share of the step size."""
    c = np.array([(i, j) for i in range(order + 1) for j in range(order + 1)], dtype=float)
    waves = np.pi * c
    return lambda state: np.cos(waves @ unit(state)), 1 / np.maximum(np.hypot(*c.T), 1)


def tiles(side, tilings):
    """Return the features of tile coding, in which every tiling has (side + 1)² tiles."""
    shifts = np.arange(tilings) / tilings + 1e-9
    firsts = np.arange(tilings) * (side + 1) ** 2

    def features(state):
        i, j = (side * unit(state)[:, None] + shifts).astype(int)
        # The first tiling ends at the edge of the domain.
        i[0], j[0] = min(i[0], side - 1), min(j[0], side - 1)
        phi = np.zeros(tilings * (side + 1) ** 2)
        phi[firsts + np.minimum(i, side) * (side + 1) + j] = 1
        return phi

    return features

"""The drawer under the plots, and its tabs."""

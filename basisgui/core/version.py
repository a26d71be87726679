"""The release number, which the package's metadata is built from."""

VERSION = "0.1.0"

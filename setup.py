"""setup.cfg cannot both find the packages and install data/ as kmeans.data."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["kmeans", "kmeans.*"]), "kmeans.data"],
    package_dir={"kmeans": "kmeans", "kmeans.data": "data"},
)

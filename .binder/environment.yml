# The environment of Binder's Jupyter server, which repo2docker cannot build with Python 3.15.
# This directory hides the top-level environment.yml from it; postBuild makes that the kernel.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14

# The packages of ./run's .venv, in a conda environment: the lock brings jupyter, jupytext, sympy,
# numpy, numba, matplotlib, papermill, pytest and nbval at the same versions.
name: hotdice
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:
      - -r requirements.lock
      - -e .

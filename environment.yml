# For conda, Binder and Windows. From the checkout:
#   conda env create --file environment.yml
#   conda activate pacsym
#   pacsym lab notebooks
name: pacsym
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12 # Binder reads only an exact version.
  - python-flint>=0.8
  - sympy>=1.14
  - mpmath>=1.3,<1.4 # SymPy 1.14 needs this, and its conda package does not say so.
  - numpy>=2.1
  - scipy>=1.14.1
  - clarabel>=0.11
  - markdown-it-py>=3.0
  - platformdirs>=4.0
  - tqdm>=4.66
  - psutil>=5.9
  - matplotlib-base>=3.9
  - jupyterlab>=4.2
  - ipywidgets>=8.0
  - pip
  - pip:
      - --editable .

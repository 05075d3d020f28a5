name: morphvec
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  # notebooks
  - anyascii>=0.3,<1
  - ipywidgets>=8,<9
  - jupyterlab>=4,<5
  - nbformat>=5,<6
  - papermill>=2.6,<3
  - matplotlib-base>=3.10,<4
  - seaborn-base>=0.13,<1
  # the site
  - latex2mathml>=3,<4
  - myst-nb>=1.2,<2
  - sphinx-book-theme>=1.1,<2
  # numbers
  - gensim>=4.4,<5
  - nomkl  # OpenBLAS on every processor, and a smaller PyTorch
  - numba>=0.61,<1
  - numpy>=2,<3
  - onnx>=1.17,<2
  - onnxruntime >=1.20,<2 *cpu
  - pandas>=3,<4
  - pytorch-cpu>=2.5,<3
  - scikit-learn>=1.9,<2
  - scipy>=1.15,<2
  - statsmodels>=0.14.6,<1
  - transformers>=5,<6
  # text and data
  - langcodes>=3.4,<4
  - lxml>=5
  - nltk_data>=2019.07.04  # Arm has only that build
  - openpyxl>=3.1,<4
  - rapidfuzz>=3.8,<4
  - regex>=2024
  - smart_open>=7.3.1,<9
  - spacy>=3.8,<3.9
  - spacy-model-de_core_news_md>=3.8,<3.9
  - spacy-model-de_core_news_sm>=3.8,<3.9
  - spacy-model-en_core_web_lg>=3.8,<3.9
  - spacy-model-fi_core_news_md>=3.8,<3.9
  - spacy-model-fr_core_news_md>=3.8,<3.9
  - spacy-model-sl_core_news_md>=3.8,<3.9
  - wordfreq>=3.1,<4
  # caching, downloads and progress
  - filelock>=3.13,<5
  - joblib>=1.4,<2
  - platformdirs>=4,<5
  - requests>=2,<3
  - tqdm>=4,<5
  - urllib3>=2,<3
  # installing, tests and benchmarks
  - conllu>=6,<7
  - distributed>=2025
  - editables
  - hatchling>=1,<2
  - hypothesis>=6,<7
  - mypy>=1.20,<2
  - nbval>=0.11,<1
  - nltk>=3.9,<4
  - pip
  - psutil
  - pyarrow>=17
  - pytest>=8,<10
  - ruff>=0.16,<0.17
  - selenium>=4,<5
  - threadpoolctl>=3,<4
  - udtools>=0.2,<1
  - pip:
      - pymorphy3[fast]>=2,<3  # Russian paradigms; conda-forge has no build

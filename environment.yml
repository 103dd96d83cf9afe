# What Coppice builds with, for machines where you cannot install packages. pipelines/build.sh makes this
# environment when it needs it. LibTorch comes from the torch wheel.
name: coppice
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache
  - cli11 >=2.7,<3
  - cmake >=4.4
  - expat
  - fmt 12.*
  - gnuplot
  - gxx 16.*
  - libboost-devel >=1.91
  - libhwy >=1.4,<2
  - libprotobuf 7.*
  - ninja
  - nlohmann_json >=3.12,<4
  - pkg-config
  - python 3.15.*
  - tbb-devel
  - xxhash
  - zlib
  - zstd

# What Coppice builds with, for machines where you cannot install packages. pipelines/build.sh makes this
# environment when it needs it. LibTorch comes from the torch wheel.
name: coppice
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache
  - cli11 >=2.1,<3
  - cmake >=3.22
  - expat
  - fmt >=9,<13
  - gnuplot
  - gxx 14.*
  - libboost-devel >=1.74
  - libhwy >=1,<2
  - libprotobuf >=3.15,<8
  - ninja
  - nlohmann_json >=3,<4
  - pkg-config
  - python 3.12.*
  - tbb-devel
  - xxhash
  - zlib
  - zstd

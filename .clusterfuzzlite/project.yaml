language: c++
sanitizers:
  - address
  - undefined

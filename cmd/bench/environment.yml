# The peers: micromamba create -p DIR -f cmd/bench/environment.yml
channels: [conda-forge]
dependencies: [python, numpy, casadi, jax, "pytorch=*=cpu*", scikit-learn, polars, "onnxruntime=*=*cpu", onnx, skl2onnx]
